import { listParts } from "../../datasets/corpus.ts";
import { dividePart, linkOutput, packOutput, summarizeKept } from "../../datasets/divide.ts";
import { drawSample, sampleVerdicts } from "../../datasets/sample.ts";
import type { Step } from "../step.ts";

/** Draws from the whole corpus, and then divides each part. */
export const sampleStep: Step<"sample"> = {
  countShards: async ({ input }) => [1, listParts(input("corpus")).length],

  async runShard(context, shard, folder, [drawn]) {
    const parts = listParts(context.input("corpus"));
    if (!drawn) return drawSample(context, parts, context.options, folder);
    const part = shard - 1;
    await dividePart(parts[part]!, await sampleVerdicts(parts[part]!, drawn, part), folder);
  },

  async finish({ output }, [, ...divided]) {
    await packOutput(divided, "corpus", output("corpus"));
    linkOutput(divided, "dropped", output("dropped"));
    return summarizeKept(divided);
  },
};
