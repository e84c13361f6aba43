import { cpSync } from "node:fs";
import { basename, resolve } from "node:path";
import { exportInto } from "../activities/steps/export.ts";
import { corporaSeenBy, findModel, type SavedModel } from "../activities/submission/saved-model.ts";
import { checkIsUnused } from "../model/exporting/export.ts";
import { isExported } from "../model/exporting/exported-model.ts";
import { UserError } from "../plan/errors.ts";
import { parseOptions } from "../plan/options.ts";
import { isKind, type OutputRef } from "../plan/plan.ts";
import { corpusNameOf, type ExportSettings, exportSchema } from "../plan/steps/export.ts";
import { outputFolder } from "../store/artifacts.ts";
import { readPlan } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import { exportVectors, isVecFile, namesVectors } from "./export-vectors.ts";
import { type OutputOptions, printResult } from "./output.ts";

export async function exportCommand(reference: string, folder: string, { json, ...given }: OutputOptions) {
  const settings = parseOptions("export", exportSchema, given);
  const store = new Store();
  if (isVecFile(folder) || namesVectors(store, reference)) {
    const [option] = Object.keys(given);
    if (option) throw new UserError(`--${option} is for models, and not for word vectors. Leave it out.`);
    return exportVectors(store, reference, folder, { json });
  }
  const model = findModel(store, reference);
  checkIsUnused(folder);
  const isCopy = isExported(model.folder);
  if (isCopy && (!model.origin || Object.keys(given).length > 0)) {
    throw new UserError(
      `${reference} is already exported. To export it in another way, name the model that it came from.`,
    );
  }
  const { text, ...details } = await (isCopy ? copyExport(model, folder) : exportSaved(store, model, folder, settings));
  printResult({ json }, { folder: resolve(folder), ...details }, () => [
    `Exported ${reference} to ${folder}: ${text}.`,
  ]);
}

function copyExport({ folder: stored, origin }: SavedModel, folder: string) {
  cpSync(stored, folder, { recursive: true, force: false, errorOnExist: false });
  return origin!.artifactOf(origin!.step).summary;
}

function exportSaved(store: Store, { folder: model, origin }: SavedModel, folder: string, settings: ExportSettings) {
  if (!origin) return exportInto(folder, { model, seen: [] }, { ...settings, name: basename(model), corpora: [] });
  const plan = readPlan(store, origin.run);
  const stepOf = (name: string) => plan.steps.find((step) => step.name === name)!;
  const folderOf = ({ step, output }: OutputRef) => outputFolder(store, origin.artifactOf(step).key, output);
  const producer = stepOf(origin.step);
  const stopOn = isKind(producer, "train") ? producer.options.stopOn : undefined;
  const seen = corporaSeenBy(plan, origin.step);
  const inputs = { model, seen: seen.map(folderOf), curve: stopOn && folderOf({ step: origin.step, output: "curve" }) };
  const corpora = seen.map(({ step }) => corpusNameOf(stepOf(step)));
  return exportInto(folder, inputs, { ...settings, name: `${origin.run}/${origin.step}`, corpora, stopOn });
}
