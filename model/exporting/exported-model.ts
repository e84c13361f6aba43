// An exported model's folder: export.json, two ONNX graphs, the vocabulary, perhaps a shortlist, and a model card.
// Reading it loads no native code.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { END_ID } from "../../text/subwords/pieces.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import { explainDamage, readDescriptionFile } from "../description-file.ts";
import { type ModelDescription, shapeOfModel } from "../saved-model.ts";
import type { ExportedGraphs, Shortlist } from "./exported-graphs.ts";

export const EXPORT_FILES = {
  description: "export.json",
  encode: "encode.onnx",
  step: "step.onnx",
  shortlist: "shortlist.json",
  card: "README.md",
};

export const isExported = (folder: string): boolean => existsSync(join(folder, EXPORT_FILES.description));

export function readExportedModel(folder: string): { description: ModelDescription; graphs: ExportedGraphs } {
  const described = readDescriptionFile(folder, EXPORT_FILES.description);
  const description = { ...described, vocabulary: loadVocabulary(folder) };
  const shape = shapeOfModel(description);
  const graphs = {
    shape,
    encode: join(folder, EXPORT_FILES.encode),
    step: join(folder, EXPORT_FILES.step),
    shortlist: described.exported?.shortlist ? readShortlist(join(folder, EXPORT_FILES.shortlist), shape) : undefined,
  };
  return { description, graphs };
}

function readShortlist(path: string, sizes: { sourceSize: number; targetSize: number }): Shortlist {
  return explainDamage(path, () => {
    const { always, linked } = JSON.parse(readFileSync(path, "utf8")) as Shortlist;
    const isPiece = (id: number) => Number.isInteger(id) && id >= END_ID && id < sizes.targetSize;
    const fits = linked.length === sizes.sourceSize && [always, ...linked].every((ids) => ids.every(isPiece));
    if (!fits || !always.includes(END_ID)) throw new Error("its pieces are not the vocabulary's");
    return { always, linked };
  });
}
