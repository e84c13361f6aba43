// The two commonest shapes of a sharded step, each with one shard for a part of its input.
import { join } from "node:path";
import { countRows, linkShards, listParts, partName } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { dividePart, linkOutput, summarizeKept, type Verdict } from "../../datasets/divide.ts";
import type { StepKind } from "../../plan/kinds.ts";
import type { ShardedStep, StepContext } from "../step.ts";

interface InputPart {
  path: string;
  /** Which of the role's inputs it belongs to. */
  input: number;
}

export const partsIn = (folders: string[]): InputPart[] =>
  folders.flatMap((folder, input) => listParts(folder).map((path) => ({ path, input })));

/** Turns each part of the inputs in one role into one part of an output. */
export function partByPart<Kind extends StepKind>(
  write: (context: StepContext<Kind>, part: string, path: string, input: number) => Promise<void>,
  { role = "corpus", outputName = "corpus" } = {},
): ShardedStep<Kind> {
  return {
    countShards: async ({ inputs }) => partsIn(inputs(role)).length,

    runShard(context, shard, folder) {
      const { path, input } = partsIn(context.inputs(role))[shard]!;
      return write(context, path, join(folder, partName(0)), input);
    },

    async finish({ output }, folders) {
      linkShards(folders, partName(0), output(outputName));
      const rows = await countRows(output(outputName));
      return { text: countOf(rows, "row"), rows };
    },
  };
}

/** Divides each part of the input `corpus` into the outputs `corpus` and `dropped`. */
export function keepOrDrop<Kind extends StepKind>(
  judge: (context: StepContext<Kind>, part: string) => Promise<Verdict[]>,
): ShardedStep<Kind> {
  return {
    countShards: async ({ input }) => listParts(input("corpus")).length,

    async runShard(context, shard, folder) {
      const part = listParts(context.input("corpus"))[shard]!;
      await dividePart(part, await judge(context, part), folder);
    },

    async finish({ output }, folders) {
      for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, output(name));
      return summarizeKept(folders);
    },
  };
}
