import { findDictionaryFiles } from "../../datasets/dictionary/files.ts";
import type { DictionaryKinds } from "../../plan/areas/dictionary-kinds.ts";
import { isKind } from "../../plan/plan.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const dictionaryLoaders: Loaders<keyof DictionaryKinds> = {
  dictionary: async () => (await import("../dictionary.ts")).dictionaryStep,
  invert: async () => (await import("../dictionary-edits.ts")).invertStep,
  senses: async () => (await import("../dictionary-edits.ts")).sensesStep,
  merge: async () => (await import("../dictionary-edits.ts")).mergeStep,
  entries: async () => (await import("../dictionary-edits.ts")).entriesStep,
  glosses: async () => (await import("../pivot.ts")).glossesStep,
  pivot: async () => (await import("../pivot.ts")).pivotStep,
  induce: async () => (await import("../induce.ts")).induceStep,
  coverage: async () => (await import("../coverage.ts")).coverageStep,
};

export const dictionaryFiles: FileFinder = async (step, note) =>
  isKind(step, "dictionary") && !step.options.entries ? findDictionaryFiles(step.options, note) : undefined;
