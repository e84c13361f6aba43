// Finds the model that "RUN/STEP", or a folder, refers to.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../plan/errors.ts";
import { stepKinds } from "../plan/kinds.ts";
import { suggest } from "../plan/options.ts";
import { type Artifact, findArtifact, outputFolder } from "../store/artifacts.ts";
import { finishedKeys } from "../store/run-state.ts";
import { findRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";

export interface SavedModel {
  folder: string;
  /** Absent for a folder outside the store. */
  origin?: { run: string; step: string; artifactOf(step: string): Artifact };
}

export function findSavedModel(store: Store, reference: string): SavedModel {
  if (existsSync(join(reference, "model.json"))) return { folder: resolve(reference) };
  const [runName, step, ...rest] = reference.split("/");
  if (!runName || runName.startsWith(".") || !step || rest.length > 0 || existsSync(reference)) {
    throw new UserError(`"${reference}" is neither RUN/STEP nor a folder with a model.json in it.`);
  }

  const { id: run, steps } = findRun(store, runName);
  const models = steps.filter(({ kind }) => stepKinds[kind].outputs.includes("model")).map(({ name }) => name);
  if (!models.includes(step)) throw new UserError(`${run} has no model "${step}". ${suggest(step, models)}`);
  const keys = finishedKeys(store, run);
  const artifactOf = (name: string) => {
    const artifact = keys.has(name) ? findArtifact(store, keys.get(name)!) : undefined;
    if (!artifact) throw new UserError(`${run}/${name} has not finished. Finish it with: kunar resume ${run}`);
    return artifact;
  };
  return { folder: outputFolder(store, artifactOf(step).key, "model"), origin: { run, step, artifactOf } };
}
