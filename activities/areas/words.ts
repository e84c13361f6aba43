import type { WordsKinds } from "../../plan/areas/words-kinds.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const wordsLoaders: Loaders<keyof WordsKinds> = {
  segmenter: async () => (await import("../segmenter.ts")).segmenterStep,
  targetOnly: async () => (await import("../target-only.ts")).targetOnlyStep,
};

export const wordsFiles: FileFinder = async () => undefined;
