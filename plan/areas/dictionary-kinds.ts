import type { Definitions } from "../kinds.ts";
import type { DictionaryOptions, MergeOptions } from "../steps/dictionaries.ts";
import type { CoverageOptions, InduceOptions } from "../steps/dictionary-and-text.ts";
import type { Languages } from "../steps/sources.ts";

export interface DictionaryKinds {
  dictionary: DictionaryOptions;
  invert: Languages;
  senses: Languages;
  merge: MergeOptions;
  glosses: Languages;
  pivot: Languages;
  induce: InduceOptions;
  entries: Languages;
  coverage: CoverageOptions;
}

export const dictionaryKinds: Definitions<DictionaryKinds> = {
  dictionary: { version: 1, outputs: ["dictionary", "dropped"], unkeyed: ["paths"] },
  invert: { version: 1, outputs: ["dictionary", "dropped"] },
  senses: { version: 1, outputs: ["dictionary", "dropped"] },
  merge: { version: 1, outputs: ["dictionary", "dropped"] },
  glosses: { version: 1, outputs: ["corpus"] },
  pivot: { version: 1, outputs: ["dictionary", "dropped"] },
  induce: { version: 1, outputs: ["dictionary", "dropped"] },
  entries: { version: 1, outputs: ["corpus"] },
  coverage: { version: 1, outputs: ["missing"] },
};
