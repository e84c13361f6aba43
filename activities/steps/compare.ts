import { compareSystems } from "../../evaluation/comparison.ts";
import { writeScoreFiles } from "../../evaluation/score-files.ts";
import type { Step } from "../step.ts";

export const compareStep: Step<"compare"> = {
  async run(context) {
    const { summary, sentences } = await compareSystems(context, context.options);
    await writeScoreFiles(context.output("scores"), summary.scores, sentences);
    return summary;
  },
};
