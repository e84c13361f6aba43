import { existsSync, linkSync } from "node:fs";
import { join } from "node:path";
import {
  countRows,
  type DroppedRow,
  linkShards,
  listParts,
  type Row,
  readRows,
  rowColumns,
  writeDropped,
} from "../datasets/corpus.ts";
import { type Example, encodePair } from "../model/batch.ts";
import { tokenFileName, writeTokenFile } from "../model/token-files.ts";
import { UserError } from "../plan/errors.ts";
import { loadVocabulary } from "../text/subwords/vocabulary.ts";
import type { Step } from "./step.ts";

const TOKENS = "tokens.arrow";
const DROPPED = "dropped.parquet";

export const encodeStep: Step<"encode"> = {
  countShards: async ({ input }) => listParts(input("corpus")).length,

  async runShard({ input, options }, shard, folder) {
    const vocabulary = loadVocabulary(input("vocabulary"));
    const examples: Example[] = [];
    const dropped: DroppedRow[] = [];
    for await (const rows of readRows(listParts(input("corpus"))[shard]!, Object.keys(rowColumns) as (keyof Row)[])) {
      for (const row of rows) {
        const example = encodePair(vocabulary, row);
        const lengths = [example.source.length, example.target.length];
        if (Math.min(...lengths) === 0) dropped.push({ ...row, reason: "empty" });
        else if (Math.max(...lengths) > options.maxLength) dropped.push({ ...row, reason: "over maxLength" });
        else examples.push(example);
      }
    }
    if (examples.length > 0) writeTokenFile(join(folder, TOKENS), examples);
    if (dropped.length > 0) await writeDropped(join(folder, DROPPED), dropped);
  },

  async finish({ input, output, options }, folders) {
    const files = folders.map((folder) => join(folder, TOKENS)).filter(existsSync);
    for (const [index, file] of files.entries()) linkSync(file, join(output("tokens"), tokenFileName(index)));
    linkShards(folders, DROPPED, output("dropped"));
    const dropped = await countRows(output("dropped"));
    const rows = (await countRows(input("corpus"))) - dropped;
    const leftOut = `${dropped.toLocaleString("en")} empty or over ${options.maxLength} pieces`;
    if (rows === 0) throw new UserError(`no pair is left to train on (${leftOut}). Check the steps before this one.`);
    return { text: `${rows.toLocaleString("en")} pairs${dropped > 0 ? `; ${leftOut}` : ""}`, rows, dropped };
  },
};
