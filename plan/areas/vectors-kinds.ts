import type { Definitions } from "../kinds.ts";
import type { MapVectorsOptions, ReadVectorsOptions, WordVectorsOptions } from "../steps/vectors.ts";

export interface VectorsKinds {
  wordVectors: WordVectorsOptions;
  readVectors: ReadVectorsOptions;
  mapVectors: MapVectorsOptions;
}

export const vectorsKinds: Definitions<VectorsKinds> = {
  wordVectors: { version: 1, outputs: ["vectors"] },
  readVectors: { version: 1, outputs: ["vectors"], unkeyed: ["path"] },
  mapVectors: { version: 1, outputs: ["vectors"] },
};
