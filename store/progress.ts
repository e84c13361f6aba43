// How far each running step has come. It changes too often for the log, and is worthless once the step has ended.
import { rmSync } from "node:fs";
import { readUnflushedJson, replaceFile } from "./disk.ts";
import { unlessDiskIsFull } from "./room.ts";
import type { Store } from "./store.ts";

export interface StepProgress {
  done: number;
  total?: number;
  unit: string;
  loss?: number;
  tokensPerSecond?: number;
  secondsLeft?: number;
}

export const progressPath = (store: Store, run: string, step: string) =>
  store.path("runs", run, "progress", `${step}.json`);

export function writeProgress(store: Store, run: string, step: string, progress: StepProgress): void {
  unlessDiskIsFull(() => replaceFile(progressPath(store, run, step), JSON.stringify(progress), { flush: false }));
}

export function readProgress(store: Store, run: string, step: string): StepProgress | undefined {
  return readUnflushedJson(progressPath(store, run, step));
}

export function clearProgress(store: Store, run: string, step: string): void {
  rmSync(progressPath(store, run, step), { force: true });
}
