// Finds the model that "RUN/STEP", or a folder, refers to.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../plan/errors.ts";
import { stepKinds } from "../plan/kinds.ts";
import { type Artifact, outputFolder } from "../store/artifacts.ts";
import { findStep, finishedArtifact } from "../store/finished-step.ts";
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

  const run = findRun(store, runName);
  const { name } = findStep(run, step, "model", ({ kind }) => stepKinds[kind].outputs.includes("model"));
  const artifactOf = (name: string) => finishedArtifact(store, run.id, name);
  return {
    folder: outputFolder(store, artifactOf(name).key, "model"),
    origin: { run: run.id, step: name, artifactOf },
  };
}
