// Finds the model that "RUN/STEP", or a folder, refers to.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isExported } from "../../model/exporting/exported-model.ts";
import { UserError } from "../../plan/errors.ts";
import { stepKinds } from "../../plan/kinds.ts";
import { isKind, type OutputRef, type Plan } from "../../plan/plan.ts";
import { ownTokensOf } from "../../plan/steps/train.ts";
import { type Artifact, outputFolder } from "../../store/artifacts.ts";
import { findStep, finishedArtifact } from "../../store/finished-step.ts";
import { findRun, type StepOutline } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

export interface SavedModel {
  folder: string;
  /** Absent for a folder outside the store. */
  origin?: { run: string; step: string; artifactOf(step: string): Artifact };
}

/** A model with its weights, which can be trained further. */
export function findSavedModel(store: Store, reference: string): SavedModel {
  const model = findModel(store, reference);
  if (!isExported(model.folder)) return model;
  throw new UserError(`${reference} is an exported model, which can only translate. Name the model that it came from.`);
}

/** A saved model, or an exported one. */
export function findModel(store: Store, reference: string): SavedModel {
  if (existsSync(join(reference, "model.json")) || isExported(reference)) return { folder: resolve(reference) };
  if (existsSync(join(reference, "source.spm"))) {
    throw new UserError(`${reference} holds a published model. Import it with pretrained() in an experiment.`);
  }
  const [runName, step, ...rest] = reference.split("/");
  if (!runName || runName.startsWith(".") || !step || rest.length > 0 || existsSync(reference)) {
    throw new UserError(`"${reference}" is neither RUN/STEP nor a folder with a model.json or an export.json in it.`);
  }

  const run = findRun(store, runName);
  const outputOf = ({ kind }: StepOutline) => stepKinds[kind].outputs.find((name) => /^(model|export)$/.test(name));
  const found = findStep(run, step, "model", (outline) => outputOf(outline) !== undefined);
  const artifactOf = (name: string) => finishedArtifact(store, run.id, name);
  return {
    folder: outputFolder(store, artifactOf(found.name).key, outputOf(found)!),
    origin: { run: run.id, step: found.name, artifactOf },
  };
}

/** The corpora that a model and its ancestors trained on, the earliest first. */
export function corporaSeenBy(plan: Plan, name: string): OutputRef[] {
  const producer = plan.steps.find((step) => step.name === name)!;
  const { kind, inputs } = producer;
  if (kind === "load" || kind === "pretrained") return [{ step: name, output: "seen" }];
  if (kind === "encode" || kind === "annotate") return inputs.corpus!;
  const seenBy = (refs: OutputRef[] = []) => refs.flatMap(({ step }) => corporaSeenBy(plan, step));
  const own = isKind(producer, "train") ? ownTokensOf(producer) : [];
  return [...seenBy(inputs.parent ?? inputs.model), ...(inputs.vectorText ?? []), ...seenBy(own)];
}
