import { countRows, linkParts, listParts } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import type { Step } from "./step.ts";

export const concatStep: Step<"concat"> = {
  async run(context) {
    const corpus = context.output("corpus");
    linkParts(context.inputs("corpora").flatMap(listParts), corpus);
    const rows = await countRows(corpus);
    return { text: countOf(rows, "row"), rows };
  },
};
