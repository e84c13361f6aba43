import { existsSync, linkSync } from "node:fs";
import { join } from "node:path";
import { countRows, listParts, mapRows } from "../datasets/corpus.ts";
import { type Drop, dropRows, linkOutput } from "../datasets/divide.ts";
import { encodePair } from "../model/batch.ts";
import { TokenFile, tokenFileName } from "../model/token-files.ts";
import { UserError } from "../plan/errors.ts";
import { loadVocabulary, type Vocabulary } from "../text/subwords/vocabulary.ts";
import { rememberLast } from "./remember.ts";
import type { Step } from "./step.ts";

const TOKENS = "tokens.arrow";
const rememberVocabulary = rememberLast<Vocabulary>();

export const encodeStep: Step<"encode"> = {
  countShards: async ({ input }) => listParts(input("corpus")).length,

  async runShard({ input, options }, shard, folder) {
    // Its cache of words stays warm from shard to shard.
    const vocabulary = await rememberVocabulary(input("vocabulary"), () => loadVocabulary(input("vocabulary")));
    const part = listParts(input("corpus"))[shard]!;
    const tokens = new TokenFile();
    const drops: Drop[] = [];
    await mapRows(part, ["source", "target"], (pair, row) => {
      const example = encodePair(vocabulary, pair);
      const lengths = [example.source.length, example.target.length];
      if (Math.min(...lengths) === 0) drops.push({ row, reason: "empty" });
      else if (Math.max(...lengths) > options.maxLength) drops.push({ row, reason: "over maxLength" });
      else tokens.add(example);
    });
    if (tokens.rows > 0) tokens.write(join(folder, TOKENS));
    await dropRows(part, drops, folder);
  },

  async finish({ input, output, options }, folders) {
    const files = folders.map((folder) => join(folder, TOKENS)).filter(existsSync);
    for (const [index, file] of files.entries()) linkSync(file, join(output("tokens"), tokenFileName(index)));
    linkOutput(folders, "dropped", output("dropped"));
    const dropped = await countRows(output("dropped"));
    const rows = (await countRows(input("corpus"))) - dropped;
    const leftOut = `${dropped.toLocaleString("en")} empty or over ${options.maxLength} pieces`;
    if (rows === 0) throw new UserError(`no pair is left to train on (${leftOut}). Check the steps before this one.`);
    return { text: `${rows.toLocaleString("en")} pairs${dropped > 0 ? `; ${leftOut}` : ""}`, rows, dropped };
  },
};
