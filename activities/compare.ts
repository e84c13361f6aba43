import { join } from "node:path";
import { compareSystems, writeScores } from "../evaluation/comparison.ts";
import type { Step } from "./step.ts";

export const compareStep: Step<"compare"> = {
  async run(context) {
    const summary = await compareSystems(context, context.options, {
      tests: context.inputs("tests"),
      translations: context.inputs("translations"),
      trainedOn: context.options.systems.map((_, system) => context.inputs(`seen.${system}`)),
    });
    await writeScores(join(context.output("scores"), "scores.parquet"), summary.scores);
    return summary;
  },
};
