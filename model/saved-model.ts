// A model's folder holds model.json, weights.safetensors and its vocabulary. An optimiser's is kept apart.
import { join } from "node:path";
import { loadSafetensors } from "../tensor/safetensors.ts";
import type { NamedTensors } from "../tensor/weights.ts";
import { loadVocabulary, saveVocabulary, type Vocabulary } from "../text/subwords/vocabulary.ts";
import { type DescriptionFile, explainDamage, readDescriptionFile, writeDescriptionFile } from "./description-file.ts";
import type { ModelShape } from "./network.ts";

export const WEIGHTS_FILE = "weights.safetensors";

/** Everything about a model but its weights. */
export interface ModelDescription extends DescriptionFile {
  vocabulary: Vocabulary;
}

export function shapeOfModel({ architecture, vocabulary }: Omit<ModelDescription, "sides">): ModelShape {
  const { source, target, shared } = vocabulary;
  return { ...architecture, sourceSize: source.size, targetSize: target.size, sharedVocabulary: shared };
}

export function saveDescription(folder: string, description: ModelDescription): void {
  writeDescriptionFile(folder, description);
  saveVocabulary(folder, description.vocabulary);
}

export function loadDescription(folder: string): ModelDescription {
  return { ...readDescriptionFile(folder), vocabulary: loadVocabulary(folder) };
}

export function loadWeights(folder: string, weights: NamedTensors): void {
  const path = join(folder, WEIGHTS_FILE);
  explainDamage(path, () => loadSafetensors(path, { "": weights }));
}
