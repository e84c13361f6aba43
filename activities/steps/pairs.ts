import { rawRow, writeCorpus } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import type { Step } from "../step.ts";

export const pairsStep: Step<"pairs"> = {
  async run(context) {
    const given = context.options.rows.map(([source, target], index) => rawRow(source, target, `pairs:${index + 1}`));
    const rows = await writeCorpus(context.output("corpus"), [given]);
    return { text: countOf(rows, "row"), rows };
  },
};
