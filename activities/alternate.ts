import { countRows, listParts } from "../datasets/corpus.ts";
import { dividePart, linkOutput, summarizeKept, type Verdict } from "../datasets/divide.ts";
import { countTableRows } from "../datasets/parquet.ts";
import type { Step } from "./step.ts";

const elsewhere = { reason: "other-stretch" };

export const alternateStep: Step<"alternate"> = {
  countShards: async ({ input }) => listParts(input("corpus")).length,

  async runShard({ input, options: { rows, share, half } }, shard, folder) {
    const parts = listParts(input("corpus"));
    const before = await countTableRows(parts.slice(0, shard));
    const verdicts = Array.from({ length: await countRows(parts[shard]!) }, (_, row): Verdict => {
      const stretch = Math.floor((before + row) / rows);
      const isFirsts = Math.ceil((stretch + 1) * share) > Math.ceil(stretch * share);
      return isFirsts === (half === "first") ? "corpus" : elsewhere;
    });
    await dividePart(parts[shard]!, verdicts, folder);
  },

  async finish({ output }, folders) {
    for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, output(name));
    return summarizeKept(folders);
  },
};
