import { countOf, formatCount } from "../../datasets/counts.ts";
import { mapOnto } from "../../model/vectors/map.ts";
import { pauseFor } from "../../model/vectors/pause.ts";
import { withVectors } from "../../model/vectors/tables.ts";
import { checkSameDimensions } from "../../plan/steps/vectors.ts";
import type { Step } from "../step.ts";

export const mapVectorsStep: Step<"mapVectors"> = {
  run: ({ input, output, options, signal }) =>
    withVectors(input("vectors"), (vectors) =>
      withVectors(input("onto"), async (onto) => {
        const { dimensions } = vectors.description;
        checkSameDimensions("", dimensions, onto.description.dimensions);
        const result = await mapOnto(vectors, onto, output("vectors"), options, pauseFor(signal));
        const { anchors, pairs, heldOut, before, after } = result;
        const refined = options.refine > 0 ? `, then on ${countOf(pairs, "pair")} of neighbours` : "";
        const warning = pairs < dimensions ? `, too few to fix ${dimensions} dimensions` : "";
        const text =
          `fitted on ${countOf(anchors, "shared token")}${refined}${warning}; ${formatCount(after.nearest)} of ` +
          `${formatCount(heldOut)} held out land nearest to their twin (${formatCount(before.nearest)} before)`;
        return { text, dimensions, ...result };
      }),
    ),
};
