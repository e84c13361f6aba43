// Finds and hashes the files that a step takes from outside its plan.
import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { findDictionaryFiles } from "../../datasets/dictionary/files.ts";
import { findDocumentFiles } from "../../datasets/documents/find-documents.ts";
import { bundleUserFunction } from "../../datasets/filter/bundle.ts";
import { findCorpusFiles } from "../../datasets/find-files.ts";
import type { Note } from "../../datasets/formats/format.ts";
import { incompleteFile } from "../../evaluation/leaks.ts";
import { readDescriptionFile } from "../../model/description-file.ts";
import { UserError } from "../../plan/errors.ts";
import { isKind, type OutputRef, type PlanStep } from "../../plan/plan.ts";
import { outputFolder } from "../../store/artifacts.ts";
import { filesIn } from "../../store/disk.ts";
import { type FoundFile, hashUserFile, type MadeFile, madeFile } from "../../store/files.ts";
import { readPlan } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { earlierSplitFiles } from "./earlier-split.ts";
import { corporaSeenBy, findSavedModel } from "./saved-model.ts";

export type StepFiles = (FoundFile | MadeFile)[];

export async function filesOf(store: Store, step: PlanStep, note: Note): Promise<StepFiles | undefined> {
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
async function modelFiles(store: Store, reference: string): Promise<StepFiles> {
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
