import { listParts } from "../datasets/corpus.ts";
import { dividePart, linkOutput, summarizeKept } from "../datasets/divide.ts";
import { readTexts } from "../datasets/fold.ts";
import { HeldOut } from "../datasets/held-out.ts";
import type { Step } from "./step.ts";

export const excludeStep: Step<"exclude"> = {
  countShards: async (context) => listParts(context.input("corpus")).length,

  async runShard(context, shard, folder) {
    const part = listParts(context.input("corpus"))[shard]!;
    const heldOut = new HeldOut(await readTexts(context.inputs("heldOut")));
    const verdicts = (await readTexts([part])).map((row) => (heldOut.isRepeatedBy(row) ? "held-out" : "corpus"));
    await dividePart(part, verdicts, folder);
  },

  finish(context, folders) {
    for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, context.output(name));
    return summarizeKept(folders);
  },
};
