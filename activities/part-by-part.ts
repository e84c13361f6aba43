import { join } from "node:path";
import { countRows, linkShards, listParts, partName } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import type { StepKind } from "../plan/kinds.ts";
import type { ShardedStep, StepContext } from "./step.ts";

/** A step that turns each part of its input `corpus` into one part of its output. */
export function partByPart<Kind extends StepKind>(
  write: (context: StepContext<Kind>, part: string, path: string) => Promise<void>,
  outputName = "corpus",
): ShardedStep<Kind> {
  return {
    countShards: async ({ input }) => listParts(input("corpus")).length,

    runShard: (context, shard, folder) =>
      write(context, listParts(context.input("corpus"))[shard]!, join(folder, partName(0))),

    async finish({ output }, folders) {
      linkShards(folders, partName(0), output(outputName));
      const rows = await countRows(output(outputName));
      return { text: countOf(rows, "row"), rows };
    },
  };
}
