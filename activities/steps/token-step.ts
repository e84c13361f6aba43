// What `encode` and `annotate` share: each turns rows into token files, and keeps those that it leaves out.
import { existsSync, linkSync } from "node:fs";
import { join } from "node:path";
import { countRows, listParts, mapRows } from "../../datasets/corpus.ts";
import { countOf, formatCount } from "../../datasets/counts.ts";
import { type Drop, dropRows, linkOutput } from "../../datasets/divide.ts";
import type { Example, TextPair } from "../../model/batch.ts";
import { TokenFile, tokenFileName } from "../../model/training/token-files.ts";
import { UserError } from "../../plan/errors.ts";
import type { ShardedStep, StepContext } from "../step.ts";

const TOKENS = "tokens.arrow";

export function tokenStep<Kind extends "encode" | "annotate">(
  unit: "pair" | "sentence",
  encoderFor: (context: StepContext<Kind>) => Promise<(row: TextPair) => Example>,
): ShardedStep<Kind> {
  return {
    countShards: async ({ input }) => listParts(input("corpus")).length,

    async runShard(context, shard, folder) {
      const encode = await encoderFor(context);
      const part = listParts(context.input("corpus"))[shard]!;
      const tokens = new TokenFile();
      const drops: Drop[] = [];
      await mapRows(part, ["source", "target"], (pair, row) => {
        const example = encode(pair);
        // A sentence's source holds its annotations.
        const lengths = unit === "pair" ? [example.source.length, example.target.length] : [example.target.length];
        if (Math.min(...lengths) === 0) drops.push({ row, reason: "empty" });
        else if (Math.max(...lengths) > context.options.maxLength) drops.push({ row, reason: "over maxLength" });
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
      const leftOut = `${formatCount(dropped)} empty or over ${options.maxLength} pieces`;
      if (rows === 0)
        throw new UserError(`no ${unit} is left to train on (${leftOut}). Check the steps before this one.`);
      return { text: `${countOf(rows, unit)}${dropped > 0 ? `; ${leftOut}` : ""}`, rows, dropped };
    },
  };
}
