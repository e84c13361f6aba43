// Writes a Marian model as a saved model of our own. It needs no libtorch.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../plan/errors.ts";
import type { Sides } from "../../plan/handles.ts";
import type { Languages } from "../../plan/steps/sources.ts";
import { countElements } from "../../tensor/host.ts";
import { writeSafetensors } from "../../tensor/safetensors.ts";
import { damageTo, type PublishedParent } from "../description-file.ts";
import { weightSpecs } from "../networks.ts";
import { saveDescription, shapeOfModel, WEIGHTS_FILE } from "../saved-model.ts";
import { describeMarian, MOST_FILE_BYTES, type ReadText, readSettings, WEIGHT_FILES } from "./marian-files.ts";
import { languageTagsOf, readMarianVocabulary } from "./marian-vocabulary.ts";
import { marianWeights } from "./marian-weights.ts";
import { readWeightFile } from "./weight-files.ts";

type Files = readonly { name: string; path: string }[];

export function textReaderOf(files: Files): ReadText {
  return (name) => {
    const file = files.find((other) => other.name === name);
    return file && new TextDecoder().decode(readFileSync(file.path));
  };
}

export function checkSize(name: string, bytes: number): void {
  if (bytes > MOST_FILE_BYTES) throw new UserError(`its ${name} is too large: the limit is 2 GB.`);
}

/** `given` says what the files cannot: the model's name and revision, and perhaps its languages. */
export async function importMarian(
  files: Files,
  folder: string,
  { name, revision, ...given }: Omit<PublishedParent, "licence"> & Partial<Languages>,
) {
  const readText = textReaderOf(files);
  const fileCalled = (...names: string[]) => files.find((file) => names.includes(file.name))!;
  const { architecture, languages, licence } = describeMarian(readText);
  const readBytes = (file: string) => readFileSync(fileCalled(file).path);
  const { vocabulary, rows } = readMarianVocabulary(readSettings(readText), readText, readBytes);

  const tags = languageTagsOf(vocabulary);
  // The code of a family, such as "gmw", looks like that of a language.
  const target = tags.length > 1 && languages.target.length > 2 ? "mul" : languages.target;
  const sides: Sides = {
    source: {
      language: given.source ?? languages.source,
      pipeline: [],
      ...(tags.length > 0 && { tags, defaultTag: tags.length === 1 ? tags[0] : undefined }),
    },
    target: { language: given.target ?? target, pipeline: [] },
  };
  const description = { architecture, sides, vocabulary, published: { name, revision, licence } };
  const shape = shapeOfModel(description);
  const specs = weightSpecs(shape);

  const weights = fileCalled(...WEIGHT_FILES);
  checkSize(weights.name, statSync(weights.path).size);
  try {
    writeSafetensors(join(folder, WEIGHTS_FILE), specs, marianWeights(await readWeightFile(weights), shape, rows));
  } catch (error) {
    // A full disk is not the file's fault.
    throw error instanceof UserError || "syscall" in (error as Error) ? error : damageTo(weights.name, error);
  }
  saveDescription(folder, description);
  return { description, parameters: specs.reduce((sum, spec) => sum + countElements(spec.shape), 0) };
}
