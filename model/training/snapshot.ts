// A learner's weights and optimiser as files. Checkpoints and a finished training's outputs use the same ones.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeSafetensors, loadSafetensors } from "../../tensor/safetensors.ts";
import type { NamedTensors } from "../../tensor/weights.ts";
import { loadWeights, WEIGHTS_FILE } from "../saved-model.ts";
import type { Adam } from "./adam.ts";
import type { Learner } from "./learner.ts";

const AVERAGE_FILE = "average.safetensors";
const MOMENTS_FILE = "moments.safetensors";
const SCALE_FILE = "loss-scale.json";
const STEPS_FILE = "optimizer.json";

/** Contents by file name. They are copies, so training can go on while they are written. */
export type Files = Record<string, Buffer | string>;

const weightFiles = (weights: NamedTensors): Files => ({ [WEIGHTS_FILE]: encodeSafetensors({ "": weights }) });

const optimizerFiles = ({ steps, moments }: Adam): Files => ({
  [STEPS_FILE]: JSON.stringify({ steps }),
  [MOMENTS_FILE]: encodeSafetensors(moments),
});

function save(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}

export const saveWeights = (folder: string, weights: NamedTensors) => save(folder, weightFiles(weights));

export const saveOptimizer = (folder: string, optimizer: Adam) => save(folder, optimizerFiles(optimizer));

export function holdsOptimizer(folder: string): boolean {
  return existsSync(join(folder, STEPS_FILE));
}

function optimizerSteps(folder: string): number {
  return JSON.parse(readFileSync(join(folder, STEPS_FILE), "utf8")).steps;
}

export function loadOptimizer(folder: string, optimizer: Adam): void {
  optimizer.steps = optimizerSteps(folder);
  loadSafetensors(join(folder, MOMENTS_FILE), optimizer.moments);
}

export function learnerFiles({ weights, published, optimizer, lossScale }: Learner): Files {
  return {
    ...weightFiles(weights.master),
    ...optimizerFiles(optimizer),
    ...(published !== weights && { [AVERAGE_FILE]: encodeSafetensors({ "": published.master }) }),
    ...(lossScale && { [SCALE_FILE]: JSON.stringify(lossScale.state) }),
  };
}

export function loadLearner(folder: string, learner: Learner): void {
  learner.start((weights) => loadWeights(folder, weights));
  loadOptimizer(folder, learner.optimizer);
  const scaleFile = join(folder, SCALE_FILE);
  // The checkpoint may come from a device that needed no scale.
  if (learner.lossScale && existsSync(scaleFile)) learner.lossScale.state = JSON.parse(readFileSync(scaleFile, "utf8"));
  if (learner.published !== learner.weights)
    loadSafetensors(join(folder, AVERAGE_FILE), { "": learner.published.master });
}
