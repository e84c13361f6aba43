import { readRows, rowColumnNames, writeCorpus } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { drawExamples } from "../../evaluation/baselines/examples.ts";
import type { Step } from "../step.ts";

export const examplesStep: Step<"examples"> = {
  async run({ input, output, options }) {
    const drawn = await drawExamples(readRows(input("corpus"), rowColumnNames), options.rows, options.seed);
    const rows = await writeCorpus(output("corpus"), [drawn]);
    return { text: countOf(rows, "example"), rows };
  },
};
