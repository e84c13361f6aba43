import type { Definitions } from "../kinds.ts";

export type WordsKinds = Record<never, never>;

export const wordsKinds: Definitions<WordsKinds> = {};
