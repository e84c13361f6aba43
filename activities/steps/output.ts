import { collect } from "../../datasets/collect.ts";
import { countOf } from "../../datasets/counts.ts";
import { openInput } from "../../datasets/formats/archives.ts";
import { readLines } from "../../datasets/formats/text.ts";
import { UserError } from "../../plan/errors.ts";
import type { Step } from "../step.ts";
import { readSources, writeTranslations } from "./baseline-files.ts";

export const outputStep: Step<"output"> = {
  async run({ input, output, options, files }) {
    const sources = await readSources(input("corpus"));
    const lines = await collect(readLines(await openInput(files[0]!)));
    if (lines.length !== sources.length) {
      throw new UserError(
        `${options.path} has ${countOf(lines.length, "line")}, but the test set has ${countOf(sources.length, "row")}. ` +
          "It needs one line for each row, in the same order.",
      );
    }
    return writeTranslations(output("translations"), sources, lines);
  },
};
