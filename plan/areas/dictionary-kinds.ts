import type { Definitions } from "../kinds.ts";

export type DictionaryKinds = Record<never, never>;

export const dictionaryKinds: Definitions<DictionaryKinds> = {};
