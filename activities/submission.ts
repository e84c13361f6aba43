// Pins what a plan takes from outside itself, so that a run never depends on files that may change or move.
import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { findDictionaryFiles } from "../datasets/dictionary/files.ts";
import { findDocumentFiles } from "../datasets/documents/find-documents.ts";
import { bundleUserFunction } from "../datasets/filter/bundle.ts";
import { findCorpusFiles } from "../datasets/find-files.ts";
import type { Note } from "../datasets/formats/format.ts";
import { OpusUnreachable } from "../datasets/opus/catalogue.ts";
import { incompleteFile } from "../evaluation/leaks.ts";
import { readDescriptionFile } from "../model/description-file.ts";
import { HubUnreachable } from "../model/published/hub.ts";
import { isUserError, UserError } from "../plan/errors.ts";
import { dependenciesOf, isKind, type OutputRef, type Plan, type PlanStep } from "../plan/plan.ts";
import type { LanguageModelService } from "../plan/steps/baselines.ts";
import { outputFolder } from "../store/artifacts.ts";
import { filesIn, hasCode } from "../store/disk.ts";
import { type FoundFile, hashUserFile, keepFile, keepMadeFile, type MadeFile, madeFile } from "../store/files.ts";
import { findOrCreateRun, type Run, readPlan } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { withUpkeepLease } from "../store/upkeep-lease.ts";
import { earlierSplitFiles } from "./earlier-split.ts";
import { checkLoadedModels } from "./loaded-models.ts";
import { pinOpus } from "./opus-pins.ts";
import { pinPretrained } from "./pretrained-pins.ts";
import { corporaSeenBy, findSavedModel } from "./saved-model.ts";

export interface PinnedPlan {
  plan: Plan;
  files: (FoundFile | MadeFile)[];
  /** Why OPUS or the hub could not be asked, by the name of each step left unpinned. Such a plan can be shown, but not run. */
  unpinned: Map<string, string>;
  /** Files that might be corpora, but are not read. */
  notes: string[];
}

interface Services {
  opusApi: string;
  modelHub: string;
  languageModel?: LanguageModelService;
}

/** Fills in each step's files, OPUS versions, revision and language model. Writes nothing. */
export async function pinPlan(store: Store, plan: Plan, services: Services): Promise<PinnedPlan> {
  const { opusApi, modelHub, languageModel } = services;
  const pinned: PinnedPlan = { plan: { ...plan, steps: [] }, files: [], unpinned: new Map(), notes: [] };
  async function pin(step: PlanStep): Promise<PlanStep> {
    if (isKind(step, "opus")) return { ...step, options: await pinOpus(store, plan.experiment, step.options, opusApi) };
    if (isKind(step, "pretrained")) {
      const { options, files } = await pinPretrained(store, plan.experiment, step.options, modelHub);
      pinned.files.push(...(files ?? []));
      return files ? withFiles({ ...step, options }, files) : { ...step, options };
    }
    if (isKind(step, "prompt")) return { ...step, options: { ...step.options, ...languageModel } };
    const found = await filesOf(store, step, (remark) => pinned.notes.push(`${step.label}: ${remark}`));
    pinned.files.push(...(found ?? []));
    return found ? withFiles(step, found) : step;
  }
  for (const step of plan.steps) {
    const result = await pin(step).catch((error: Error) => {
      const message = `${step.label}: ${error.message}`;
      if (error instanceof OpusUnreachable || error instanceof HubUnreachable) {
        pinned.unpinned.set(step.name, message);
        return step;
      }
      throw isUserError(error) || hasCode(error, "EACCES", "ENOENT", "EISDIR") ? new UserError(message) : error;
    });
    pinned.plan.steps.push(checkLoadedModels(store, pinned.plan, result));
  }
  return pinned;
}

export async function submitPlan(store: Store, { plan, files, unpinned }: PinnedPlan): Promise<Run> {
  const [problem] = unpinned.values();
  if (problem) throw new UserError(problem);
  store.create();
  return withUpkeepLease(store, async () => {
    for (const file of files) await ("text" in file ? keepMadeFile(store, file) : keepFile(store, file));
    return findOrCreateRun(store, plan);
  });
}

/**
 * The plan with the user's files read afresh, for the steps that failed and those that feed them. Other branches stay
 * as they were, and so does a step whose files are no longer there.
 */
export async function pinMendedFiles(store: Store, plan: Plan, failed: string[]): Promise<PinnedPlan> {
  const suspects = new Set(failed);
  for (const step of plan.steps.toReversed()) {
    if (suspects.has(step.name)) for (const name of dependenciesOf(step)) suspects.add(name);
  }
  const pinned: PinnedPlan = { plan: { ...plan, steps: [] }, files: [], unpinned: new Map(), notes: [] };
  for (const step of plan.steps) {
    const isSuspect = suspects.has(step.name) && step.files !== undefined && !["load", "split"].includes(step.kind);
    const found = !isSuspect
      ? undefined
      : await filesOf(store, step, () => {}).catch((error: Error) => {
          pinned.notes.push(`${step.label} keeps the files that it had: ${error.message}`);
        });
    pinned.files.push(...(found ?? []));
    pinned.plan.steps.push(found ? withFiles(step, found) : step);
  }
  return pinned;
}

function withFiles(step: PlanStep, files: PinnedPlan["files"]): PlanStep {
  return { ...step, files: files.map(({ name, digest }) => ({ name, digest })) };
}

async function filesOf(store: Store, step: PlanStep, note: Note): Promise<PinnedPlan["files"] | undefined> {
  if (isKind(step, "read")) return hashAll(store, await findCorpusFiles(step.options, process.cwd(), note));
  if (isKind(step, "load")) return modelFiles(store, step.options.reference);
  if (isKind(step, "documents")) return hashAll(store, await findDocumentFiles(step.options, process.cwd(), note));
  if (isKind(step, "dictionary") && !step.options.entries)
    return hashAll(store, await findDictionaryFiles(step.options, note));
  if (isKind(step, "output") || isKind(step, "readVectors")) return [await oneFile(store, step.options.path)];
  if (isKind(step, "split") && step.options.keep) return earlierSplitFiles(store, step.options.keep);
  if (isKind(step, "filter") && step.options.custom) {
    return [madeFile(basename(step.options.custom), bundleUserFunction(step.options.custom))];
  }
  return undefined;
}

function oneFile(store: Store, path: string): Promise<FoundFile> {
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return hashUserFile(store, basename(path), resolve(path));
  throw new UserError(`there is no file ${path}. Paths start at ${process.cwd()}.`);
}

async function hashAll(store: Store, files: { name: string; path: string }[]): Promise<FoundFile[]> {
  const found: FoundFile[] = [];
  for (const { name, path } of files) found.push(await hashUserFile(store, name, path));
  return found;
}

/** Each name starts with the output of `load` that the file belongs in. */
async function modelFiles(store: Store, reference: string): Promise<PinnedPlan["files"]> {
  const { folder, origin } = findSavedModel(store, reference);
  if (!origin) {
    // Before a wrong folder is hashed and copied whole.
    readDescriptionFile(folder);
    const visible = filesIn(folder).filter((path) => !basename(path).startsWith("."));
    return hashAll(
      store,
      visible.map((path) => ({ name: `model/${path}`, path: join(folder, path) })),
    );
  }

  const filesAt = ({ step, output }: OutputRef): FoundFile[] => {
    const { key, outputs } = origin.artifactOf(step);
    return Object.entries(outputs[output]!.files).map(([path, digest]) => ({
      name: `${output}/${path}`,
      digest,
      path: join(outputFolder(store, key, output), path),
    }));
  };
  const corpora = corporaSeenBy(readPlan(store, origin.run), origin.step).map(filesAt);
  const parts = corpora.flat().filter(({ name }) => /\/part-\d+\.parquet$/.test(name));
  const isIncomplete = corpora.some(
    (files) => files.length === 0 || files.some(({ name }) => name.endsWith(incompleteFile)),
  );
  const distinctParts = [...new Map(parts.map((part) => [part.digest, part])).values()];
  return [
    ...["model", "optimizer"].flatMap((output) => filesAt({ step: origin.step, output })),
    ...distinctParts.map((part, index) => ({ ...part, name: `seen/${index}` })),
    ...(isIncomplete ? [madeFile(incompleteFile, "An ancestor came without its training data.\n")] : []),
  ];
}
