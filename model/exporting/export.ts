import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../plan/errors.ts";
import type { ExportSettings } from "../../plan/steps/export.ts";
import { hasCode, unlessMissing } from "../../store/disk.ts";
import { expectTensor, readSafetensors } from "../../tensor/safetensors.ts";
import { saveVocabulary } from "../../text/subwords/vocabulary.ts";
import type { TextPair } from "../batch.ts";
import { explainDamage, writeDescriptionFile } from "../description-file.ts";
import type { ModelShape } from "../network.ts";
import { weightSpecs } from "../networks.ts";
import { loadDescription, shapeOfModel, WEIGHTS_FILE } from "../saved-model.ts";
import { EXPORT_FILES } from "./exported-model.ts";
import { learnShortlist } from "./learn-shortlist.ts";
import { type ModelHistory, modelCard } from "./model-card.ts";
import { recordEncoder, recordStep } from "./onnx-graphs.ts";

export interface ExportOrder {
  precision: ExportSettings["precision"];
  history: ModelHistory;
  /** Working text to learn a shortlist from. */
  shortlistFrom?: Iterable<TextPair>;
}

/** A graph is one protocol buffer, which holds at most 2 GiB. */
const MOST_WEIGHT_BYTES = 2_000_000_000;

export function checkIsUnused(folder: string): void {
  const found = unlessMissing(() => statSync(folder));
  if (found && !(found.isDirectory() && readdirSync(folder).length === 0)) {
    throw new UserError(`${folder} already exists, and nothing is overwritten. Name a new or an empty folder.`);
  }
}

/** Exports the saved model in `modelFolder` into a new or empty folder. It needs no libtorch. */
export function writeExport(modelFolder: string, folder: string, { precision, history, shortlistFrom }: ExportOrder) {
  const description = loadDescription(modelFolder);
  const shape = shapeOfModel(description);
  const weights = readWeights(join(modelFolder, WEIGHTS_FILE), shape);
  const settings = { precision, shortlist: shortlistFrom !== undefined };
  const parameters = [...weights.values()].reduce((count, { values }) => count + values.length, 0);
  const files = {
    [EXPORT_FILES.encode]: recordEncoder({ shape, weights, ...settings }),
    [EXPORT_FILES.step]: recordStep({ shape, weights, ...settings }),
    [EXPORT_FILES.card]: modelCard({ description, parameters, history, ...settings }),
    ...(shortlistFrom && {
      [EXPORT_FILES.shortlist]: JSON.stringify(learnShortlist(shortlistFrom, description.vocabulary)),
    }),
  };

  checkIsUnused(folder);
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content, { flag: "wx" });
    saveVocabulary(folder, description.vocabulary);
    // Last, so that a folder which was not finished is not taken for a model.
    writeDescriptionFile(folder, { ...description, exported: settings }, EXPORT_FILES.description);
  } catch (error) {
    // The graphs are what fills a disk.
    if (hasCode(error, "ENOSPC")) {
      for (const name of Object.keys(files)) rmSync(join(folder, name), { force: true });
    }
    if (!hasCode(error, "EACCES", "EEXIST", "ENOTDIR", "EROFS")) throw error;
    throw new UserError(`Cannot write to ${folder} (${(error as Error).message}). Name another folder.`);
  }
  const bytes = readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  return { ...settings, parameters, bytes };
}

function readWeights(path: string, shape: ModelShape) {
  if (explainDamage(path, () => statSync(path).size) > MOST_WEIGHT_BYTES) {
    throw new UserError(`${path} is too large to export: the limit is 500 million parameters.`);
  }
  return explainDamage(path, () => {
    const stored = readSafetensors(path);
    for (const spec of weightSpecs(shape)) expectTensor(stored, spec.name, spec.shape);
    return stored;
  });
}
