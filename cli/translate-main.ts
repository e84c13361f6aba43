// The process behind `kunar translate`: one line out for each line in.
import { once } from "node:events";
import { loadTranslator } from "../model/translator.ts";
import type { TranslateOptions } from "../plan/steps/translate.ts";
import { lineGroups } from "./lines.ts";
import { endQuietlyOnClosedPipe, reportFailure } from "./output.ts";

export interface TranslateOrder {
  folder: string;
  device: string;
  search: TranslateOptions;
}

/** Enough for the translator to find sentences of like length to batch. */
const linesAtOnce = 2000;

endQuietlyOnClosedPipe();
try {
  const { folder, device, search } = JSON.parse(process.argv[2]!) as TranslateOrder;
  const translator = loadTranslator(folder, { device });
  for await (const lines of lineGroups(process.stdin.setEncoding("utf8"), linesAtOnce)) {
    const texts = lines.map((line) => line.replace(/^\uFEFF|\r$/g, ""));
    const translations = await translator.translate(texts, search);
    const output = translations.map((text) => `${text.replace(/[\r\n]/g, " ")}\n`).join("");
    if (!process.stdout.write(output)) await once(process.stdout, "drain");
  }
} catch (error) {
  reportFailure(error);
}
