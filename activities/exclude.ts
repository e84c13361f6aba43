import { listParts, mapRows } from "../datasets/corpus.ts";
import { dividePart, linkOutput, summarizeKept } from "../datasets/divide.ts";
import { withTheirSentences } from "../datasets/documents/held-out-sentences.ts";
import { readTexts, textColumns } from "../datasets/fold.ts";
import { HeldOut } from "../datasets/held-out.ts";
import { rememberLast } from "./remember.ts";
import type { Step } from "./step.ts";

const rememberHeldOut = rememberLast<HeldOut>();
const dropped = { reason: "held-out" };

export const excludeStep: Step<"exclude"> = {
  countShards: async (context) => listParts(context.input("corpus")).length,

  async runShard(context, shard, folder) {
    const part = listParts(context.input("corpus"))[shard]!;
    const others = context.inputs("heldOut");
    const { bySentence } = context.options;
    const heldOut = await rememberHeldOut([bySentence, ...others].join(), async () => {
      const rows = await readTexts(others);
      return new HeldOut(bySentence ? withTheirSentences(rows) : rows);
    });
    const verdicts = await mapRows(part, textColumns, (row) => (heldOut.isRepeatedBy(row) ? dropped : "corpus"));
    await dividePart(part, verdicts, folder);
  },

  async finish(context, folders) {
    for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, context.output(name));
    return summarizeKept(folders);
  },
};
