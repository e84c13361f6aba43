import type { Definitions } from "../kinds.ts";
import type { DictionaryOptions } from "../steps/dictionaries.ts";

export interface DictionaryKinds {
  dictionary: DictionaryOptions;
}

export const dictionaryKinds: Definitions<DictionaryKinds> = {
  dictionary: { version: 1, outputs: ["dictionary", "dropped"], unkeyed: ["paths"] },
};
