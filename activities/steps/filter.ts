import { listParts } from "../../datasets/corpus.ts";
import { dividePart, linkOutput, summarizeKept } from "../../datasets/divide.ts";
import { filterVerdicts, judgePart, markDuplicates } from "../../datasets/filter/filter.ts";
import { compileRules } from "../../datasets/filter/rules.ts";
import type { Step } from "../step.ts";

/** Judges each part, finds the duplicates among all, and divides each part. */
export const filterStep: Step<"filter"> = {
  async countShards({ input }) {
    const { length } = listParts(input("corpus"));
    return [length, 1, length];
  },

  async runShard({ input, options, files }, shard, folder, earlier) {
    const parts = listParts(input("corpus"));
    if (shard < parts.length) {
      return judgePart(parts[shard]!, await compileRules(options, files), options, folder);
    }
    if (shard === parts.length) return markDuplicates(earlier, folder);
    const part = shard - earlier.length;
    await dividePart(parts[part]!, filterVerdicts(earlier[part]!, earlier.at(-1)!, part), folder);
  },

  async finish({ input, output }, folders) {
    const divided = folders.slice(listParts(input("corpus")).length + 1);
    for (const name of ["corpus", "dropped"] as const) linkOutput(divided, name, output(name));
    return summarizeKept(divided);
  },
};
