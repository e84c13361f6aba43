// A learner's weights and optimiser as files. Checkpoints and a finished training's outputs use the same ones.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { loadSafetensors, writeSafetensors } from "../tensor/safetensors.ts";
import type { NamedTensors } from "../tensor/weights.ts";
import type { Adam } from "./adam.ts";
import type { Learner } from "./learner.ts";
import { loadWeights, WEIGHTS_FILE } from "./saved-model.ts";

const AVERAGE_FILE = "average.safetensors";
const MOMENTS_FILE = "moments.safetensors";
const STEPS_FILE = "optimizer.json";

/** CRC-32 by file name. */
export type Checksums = Record<string, number>;

export function saveWeights(folder: string, weights: NamedTensors): Checksums {
  return { [WEIGHTS_FILE]: writeSafetensors(join(folder, WEIGHTS_FILE), { "": weights }) };
}

export function saveOptimizer(folder: string, optimizer: Adam): Checksums {
  const steps = JSON.stringify({ steps: optimizer.steps });
  writeFileSync(join(folder, STEPS_FILE), steps, { flush: true });
  return {
    [STEPS_FILE]: crc32(steps),
    [MOMENTS_FILE]: writeSafetensors(join(folder, MOMENTS_FILE), optimizer.moments),
  };
}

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

export function saveLearner(folder: string, { weights, published, optimizer }: Learner): Checksums {
  const checksums = { ...saveWeights(folder, weights.master), ...saveOptimizer(folder, optimizer) };
  if (published !== weights)
    checksums[AVERAGE_FILE] = writeSafetensors(join(folder, AVERAGE_FILE), { "": published.master });
  return checksums;
}

export function loadLearner(folder: string, learner: Learner): void {
  learner.start((weights) => loadWeights(folder, weights));
  loadOptimizer(folder, learner.optimizer);
  if (learner.published !== learner.weights)
    loadSafetensors(join(folder, AVERAGE_FILE), { "": learner.published.master });
}
