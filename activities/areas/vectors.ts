import type { VectorsKinds } from "../../plan/areas/vectors-kinds.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const vectorsLoaders: Loaders<keyof VectorsKinds> = {};

export const vectorsFiles: FileFinder = async () => undefined;
