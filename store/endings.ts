// Trainings that were ended by hand. Such a training becomes the one whose step limit is its last checkpoint, so the
// ending is part of its key, and holds in every run that has it.
import { rmSync } from "node:fs";
import { readJson, replaceFile } from "./disk.ts";
import type { Store } from "./store.ts";

export interface Ending {
  /** Absent until the training has stopped, and its last checkpoint is known. */
  maxSteps?: number;
}

/** `key` is the one that the training has as planned. */
const endingPath = (store: Store, key: string) => store.path("endings", `${key}.json`);

export const readEnding = (store: Store, key: string) => readJson<Ending>(endingPath(store, key));

export function writeEnding(store: Store, key: string, ending: Ending): void {
  replaceFile(endingPath(store, key), JSON.stringify(ending));
}

export function removeEnding(store: Store, key: string): void {
  rmSync(endingPath(store, key), { force: true });
}
