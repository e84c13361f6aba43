import { countOf, formatCount } from "../../datasets/counts.ts";
import { openInputs } from "../../datasets/formats/archives.ts";
import type { Input } from "../../datasets/formats/format.ts";
import { importVecFile } from "../../model/vectors/vec-import.ts";
import { UserError } from "../../plan/errors.ts";
import type { Step } from "../step.ts";

export const readVectorsStep: Step<"readVectors"> = {
  async run({ files, output, options, signal, progress }) {
    const inputs: Input[] = [];
    for await (const input of openInputs(files[0]!)) inputs.push(input);
    if (inputs.length !== 1) {
      throw new UserError(`${options.path} holds ${countOf(inputs.length, "file")}. Unpack the one with the vectors.`);
    }
    const result = await importVecFile(inputs[0]!, output("vectors"), options.limit, (done, total) => {
      signal.throwIfAborted();
      progress({ done, total, unit: "rows" });
    });
    const { vectors, unit, dimensions, repeats } = result;
    const leftOut = repeats > 0 ? `; ${countOf(repeats, "repeat")} left out` : "";
    return { text: `${formatCount(vectors)} ${unit} in ${dimensions} dimensions${leftOut}`, ...result };
  },
};
