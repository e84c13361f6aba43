import { findDictionaryFiles } from "../../datasets/dictionary/files.ts";
import type { DictionaryKinds } from "../../plan/areas/dictionary-kinds.ts";
import { isKind } from "../../plan/plan.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const dictionaryLoaders: Loaders<keyof DictionaryKinds> = {
  dictionary: async () => (await import("../dictionary.ts")).dictionaryStep,
};

export const dictionaryFiles: FileFinder = async (step, note) =>
  isKind(step, "dictionary") && !step.options.entries ? findDictionaryFiles(step.options, note) : undefined;
