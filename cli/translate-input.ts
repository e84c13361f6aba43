import { once } from "node:events";
import { PassThrough, pipeline } from "node:stream";
import { readLines } from "../datasets/formats/text.ts";
import type { Translation } from "../model/translating/translate.ts";
import type { Translator } from "../model/translating/translator.ts";
import type { TranslateOptions } from "../plan/steps/translate.ts";

interface LineOptions {
  search: TranslateOptions;
  json?: boolean;
}

/** Enough for the translator to find sentences of like length to batch. */
const LINES_AT_ONCE = 10_000;
const BYTES_AHEAD = 2 ** 20;

/** Translates standard input. It takes whatever lines have arrived, and never waits for more. */
export async function translateInput(translator: Translator, { search, json }: LineOptions): Promise<void> {
  let line = 0;
  function show(translations: Translation[]): string {
    line++;
    if (json)
      return `${JSON.stringify({ line, translations: translations.map(({ text, score }) => ({ text, score })) })}\n`;
    if (search.nBest === undefined) return `${translations[0]!.text}\n`;
    return translations
      .map(({ text, score }) => `${line}\t${score.toFixed(4)}\t${text.replaceAll("\t", " ")}\n`)
      .join("");
  }
  // A failure to read ends the loop below with its error.
  const input = pipeline(process.stdin, new PassThrough({ highWaterMark: BYTES_AHEAD }), () => {});
  try {
    for await (const lines of readLines({ name: "standard input", storedSize: 0, bytes: () => input })) {
      while (lines.length > 0) {
        // Files that were joined keep their byte-order marks.
        const texts = lines.splice(0, LINES_AT_ONCE).map((text) => text.replace(/^\uFEFF/, ""));
        const output = (await translator.candidates(texts, search)).map(show).join("");
        if (!process.stdout.write(output)) await once(process.stdout, "drain");
      }
    }
  } finally {
    await translator.free();
  }
}
