import type { Definitions } from "../kinds.ts";

export type VectorsKinds = Record<never, never>;

export const vectorsKinds: Definitions<VectorsKinds> = {};
