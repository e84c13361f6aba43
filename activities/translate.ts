import { join } from "node:path";
import { countRows, linkShards, listParts, readRows } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import { writeTable } from "../datasets/parquet.ts";
import { loadTranslator } from "../model/translator.ts";
import type { Step } from "./step.ts";
import { translationColumns } from "./translation-columns.ts";

const TRANSLATIONS = "translations.parquet";

export const translateStep: Step<"translate"> = {
  countShards: async ({ input }) => listParts(input("corpus")).length,

  async runShard({ input, inputs, options, device, signal, progress }, shard, folder) {
    const sources: string[] = [];
    for await (const rows of readRows(listParts(input("corpus"))[shard]!, ["originalSource"])) {
      for (const row of rows) sources.push(row.originalSource);
    }
    const total = sources.length;
    const onProgress = (share: number) => progress({ done: Math.round(share * total), total, unit: "rows" });
    const translator = loadTranslator(inputs("model"), { device });
    const lists = await translator.candidates(sources, { ...options, signal, onProgress }).finally(translator.free);
    const rows = lists.flatMap((list, index) =>
      list.map(({ text, score }, rank) => ({ source: sources[index], translation: text, score, rank: rank + 1 })),
    );
    await writeTable(join(folder, TRANSLATIONS), translationColumns, rows);
  },

  async finish({ output }, folders) {
    linkShards(folders, TRANSLATIONS, output("translations"));
    const rows = await countRows(output("translations"));
    return { text: countOf(rows, "translation"), rows };
  },
};
