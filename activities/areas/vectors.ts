import { basename, resolve } from "node:path";
import type { VectorsKinds } from "../../plan/areas/vectors-kinds.ts";
import { isKind } from "../../plan/plan.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const vectorsLoaders: Loaders<keyof VectorsKinds> = {
  wordVectors: async () => (await import("../word-vectors.ts")).wordVectorsStep,
  readVectors: async () => (await import("../read-vectors.ts")).readVectorsStep,
  mapVectors: async () => (await import("../map-vectors.ts")).mapVectorsStep,
};

/** When folded in: `oneFile(store, step.options.path)`, as for "output". */
export const vectorsFiles: FileFinder = async (step) =>
  isKind(step, "readVectors") ? [{ name: basename(step.options.path), path: resolve(step.options.path) }] : undefined;
