import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readAllRows } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { keyFor, keyVariable } from "../../evaluation/baselines/access.ts";
import { Chat } from "../../evaluation/baselines/chat.ts";
import { isUsable } from "../../evaluation/baselines/examples.ts";
import { askForTranslations } from "../../evaluation/baselines/language-model.ts";
import { notRunFile } from "../../evaluation/summary.ts";
import type { Step } from "../step.ts";
import { readSources, writeTranslations } from "./baseline-files.ts";

const noEndpoint =
  "No language model is configured. Set languageModel: { endpoint, model } in temporal.config.ts, " +
  `export ${keyVariable} if it needs a key, and run again.`;

export const promptStep: Step<"prompt"> = {
  async run({ input, inputs, output, options, withDownloadFolder, progress, record }) {
    const { endpoint, model } = options;
    if (!endpoint) {
      await writeFile(join(output("translations"), notRunFile), `${noEndpoint}\n`);
      return { text: "not run: no language model is configured" };
    }
    const key = keyFor(endpoint);
    const sources = await readSources(input("corpus"));
    const examples = (await readAllRows(inputs("examples"), ["originalSource", "originalTarget"])).filter(isUsable);
    const onRetry = (message: string) => record({ type: "retry", message });
    const onProgress = (done: number, total: number) => progress({ done, total, unit: "rows" });

    // Steps take turns with an endpoint's folder, so the limit on requests holds across them.
    const { translations, asked } = await withDownloadFolder(endpoint, (answers, signal) => {
      const chat = new Chat({ endpoint, key, signal, onRetry });
      return askForTranslations(sources, options, { chat, answers, examples, onProgress });
    });
    const summary = await writeTranslations(output("translations"), sources, translations);
    return { ...summary, text: `${summary.text} by ${model}, in ${countOf(asked, "new request")}`, model, asked };
  },
};
