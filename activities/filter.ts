import { listParts } from "../datasets/corpus.ts";
import { linkOutput, summarizeKept } from "../datasets/divide.ts";
import { applyJudgements, judgePart } from "../datasets/filter.ts";
import type { Step } from "./step.ts";

export const filterStep: Step<"filter"> = {
  countShards: async (context) => listParts(context.input("corpus")).length,

  runShard: (context, shard, folder) => judgePart(listParts(context.input("corpus"))[shard]!, context.options, folder),

  async finish(context, judged) {
    const folders = await applyJudgements(context, context.input("corpus"), judged);
    for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, context.output(name));
    return summarizeKept(folders);
  },
};
