// A model's folder holds model.json, weights.safetensors and its vocabulary. An optimiser's is kept apart.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Architecture, architectureSchema } from "../plan/architecture.ts";
import { UserError } from "../plan/errors.ts";
import type { Sides } from "../plan/handles.ts";
import { loadSafetensors } from "../tensor/safetensors.ts";
import type { NamedTensors } from "../tensor/weights.ts";
import { loadVocabulary, saveVocabulary, type Vocabulary } from "../text/subwords/vocabulary.ts";
import type { ModelShape } from "./transformer.ts";

const FORMAT = 1;
const DESCRIPTION_FILE = "model.json";
export const WEIGHTS_FILE = "weights.safetensors";

/** Everything about a model but its weights. */
export interface ModelDescription {
  architecture: Architecture;
  /** With these pipelines the model accepts raw text. */
  sides: Sides;
  vocabulary: Vocabulary;
}

export function shapeOfModel({ architecture, vocabulary }: Omit<ModelDescription, "sides">): ModelShape {
  const { source, target, shared } = vocabulary;
  return { ...architecture, sourceSize: source.size, targetSize: target.size, sharedVocabulary: shared };
}

export function saveDescription(folder: string, { architecture, sides, vocabulary }: ModelDescription): void {
  writeFileSync(
    join(folder, DESCRIPTION_FILE),
    `${JSON.stringify({ format: FORMAT, architecture, sides }, null, 2)}\n`,
  );
  saveVocabulary(folder, vocabulary);
}

export function loadDescription(folder: string): ModelDescription {
  const path = join(folder, DESCRIPTION_FILE);
  const { format, architecture, sides } = explain(path, () => JSON.parse(readFileSync(path, "utf8")));
  if (format > FORMAT) throw new UserError(`${path} was written by a newer Kunar. Upgrade to use this model.`);
  if (format !== FORMAT) throw new UserError(`${path} does not describe a model that Kunar trained.`);
  return {
    architecture: explain(path, () => architectureSchema.parse(architecture)),
    sides,
    vocabulary: loadVocabulary(folder),
  };
}

export function loadWeights(folder: string, weights: NamedTensors): void {
  const path = join(folder, WEIGHTS_FILE);
  explain(path, () => loadSafetensors(path, { "": weights }));
}

function explain<Result>(path: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    const reason = (cause as Error).message;
    throw new UserError(`${path} is damaged, or does not fit the model's other files: ${reason}.`, { cause });
  }
}
