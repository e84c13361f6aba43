import { join } from "node:path";
import { countRows, listParts, readAllRows } from "../../datasets/corpus.ts";
import { readWholeTable } from "../../datasets/parquet.ts";
import { hasUnknownTraining } from "../../evaluation/leaks.ts";
import type { TextPair } from "../../model/batch.ts";
import { writeExport } from "../../model/exporting/export.ts";
import { bestOf, type Validation } from "../../model/training/early-stopping.ts";
import { UserError } from "../../plan/errors.ts";
import type { ExportOptions } from "../../plan/steps/export.ts";
import type { Step } from "../step.ts";

/** Folders of the store. A model that came as a folder has no `seen` or `curve`. */
export interface ExportInputs {
  model: string;
  seen: string[];
  curve?: string;
}

/** Aligning this many takes about a minute. */
const SHORTLIST_PAIRS = 100_000;

export const exportStep: Step<"export"> = {
  run: ({ input, inputs, output, options }) =>
    exportInto(output("export"), { model: input("model"), seen: inputs("seen"), curve: inputs("curve")[0] }, options),
};

export async function exportInto(folder: string, { model, seen, curve }: ExportInputs, options: ExportOptions) {
  // A model may train on a corpus that an ancestor did.
  const distinct = [...new Set(seen)].filter((rows) => listParts(rows).length > 0);
  const corpora = [];
  for (const rows of distinct)
    corpora.push({ name: options.corpora[seen.indexOf(rows)]!, pairs: await countRows(rows) });
  if (options.shortlist && corpora.length === 0) {
    throw new UserError(
      "a shortlist is learnt from the training data, which a model's folder or a published model lacks. Name a training, as RUN/STEP.",
    );
  }
  const history = {
    name: options.name,
    corpora,
    incomplete: seen.length === 0 || hasUnknownTraining(seen),
    dev: curve && options.stopOn ? bestOf(await readCurve(curve, options.stopOn), options.stopOn) : undefined,
  };
  const shortlistFrom = options.shortlist ? await sampleOf(distinct) : undefined;
  const written = writeExport(model, folder, { precision: options.precision, history, shortlistFrom });
  const text = `${written.precision}${written.shortlist ? " with a shortlist" : ""}, ${(written.bytes / 1e6).toFixed(1)} MB`;
  return { text, ...written };
}

function readCurve(folder: string, stopOn: readonly string[]): Promise<Validation[]> {
  return readWholeTable(join(folder, "curve.parquet"), [
    "update",
    ...new Set(["chrf", "perplexity", "accuracy", ...stopOn]),
  ]);
}

/** Each corpus gets an equal share, so that a large one does not crowd out the small one that the model is for. */
export async function sampleOf(corpora: string[], size = SHORTLIST_PAIRS): Promise<TextPair[]> {
  const share = Math.ceil(size / corpora.length);
  const samples: TextPair[][] = [];
  for (const corpus of corpora) {
    let pairs: TextPair[] = [];
    // The data of a loaded model is one folder, in which its own pairs come after its ancestors'.
    for (const part of listParts(corpus).reverse()) {
      if (pairs.length < share) pairs = pairs.concat(await readAllRows([part], ["source", "target"]));
    }
    samples.push(pairs.slice(0, share));
  }
  return samples.flat();
}
