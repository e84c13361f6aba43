// An exported model's folder: export.json, two ONNX graphs, the vocabulary, perhaps a shortlist, and a model card.
// Reading it loads no native code.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadVocabulary } from "../text/subwords/vocabulary.ts";
import { readDescriptionFile } from "./description-file.ts";
import { type ModelDescription, shapeOfModel } from "./saved-model.ts";
import type { ModelShape } from "./transformer.ts";

export const EXPORT_FILES = {
  description: "export.json",
  encode: "encode.onnx",
  step: "step.onnx",
  shortlist: "shortlist.json",
  card: "README.md",
};

/** Plain data, from which any process can open a decoder. */
export interface ExportedGraphs {
  shape: ModelShape;
  encode: string;
  step: string;
  shortlist?: string;
}

/** The graphs' names for the keys and values of each layer in turn. */
export function cacheNames(role: "source" | "target" | "added", layers: number): string[] {
  return Array.from({ length: layers }, (_, layer) => [`${role}.${layer}.keys`, `${role}.${layer}.values`]).flat();
}

export const isExported = (folder: string): boolean => existsSync(join(folder, EXPORT_FILES.description));

export function readExportedModel(folder: string): { description: ModelDescription; graphs: ExportedGraphs } {
  const described = readDescriptionFile(folder, EXPORT_FILES.description);
  const description = { ...described, vocabulary: loadVocabulary(folder) };
  const graphs = {
    shape: shapeOfModel(description),
    encode: join(folder, EXPORT_FILES.encode),
    step: join(folder, EXPORT_FILES.step),
    shortlist: described.exported?.shortlist ? join(folder, EXPORT_FILES.shortlist) : undefined,
  };
  return { description, graphs };
}
