import type { Definitions } from "../kinds.ts";
import type { SegmenterOptions } from "../steps/segmenter.ts";

export interface WordsKinds {
  segmenter: SegmenterOptions;
  targetOnly: Record<never, never>;
}

export const wordsKinds: Definitions<WordsKinds> = {
  segmenter: { version: 1, outputs: ["segmenter"] },
  targetOnly: { version: 1, outputs: ["vocabulary"] },
};
