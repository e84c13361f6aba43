import type { DictionaryKinds } from "../../plan/areas/dictionary-kinds.ts";
import type { Loaders } from "../registry.ts";
import type { FileFinder } from "../submission.ts";

export const dictionaryLoaders: Loaders<keyof DictionaryKinds> = {};

export const dictionaryFiles: FileFinder = async () => undefined;
