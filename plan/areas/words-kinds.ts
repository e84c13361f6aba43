import type { Definitions } from "../kinds.ts";
import type { SegmenterOptions } from "../steps/segmenter.ts";

export interface WordsKinds {
  segmenter: SegmenterOptions;
}

export const wordsKinds: Definitions<WordsKinds> = {
  segmenter: { version: 1, outputs: ["segmenter"] },
};
