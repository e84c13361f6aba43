// A killed process cannot log how far it had come, but its progress file outlives it.
import { statSync } from "node:fs";
import { unlessMissing } from "./disk.ts";
import { clearProgress, progressPath, readProgress } from "./progress.ts";
import { appendToLog } from "./run-log.ts";
import type { Store } from "./store.ts";

export type LastProgress = { done: number; unit: string; time: string };

export function lastProgress(store: Store, run: string, step: string): LastProgress | undefined {
  const progress = readProgress(store, run, step);
  const written = unlessMissing(() => statSync(progressPath(store, run, step)).mtime);
  if (!progress || !written || progress.unit === "shards") return undefined;
  return { done: progress.done, unit: progress.unit, time: written.toISOString() };
}

/** Moves what an earlier attempt left of its progress into the log, before a new one starts. */
export function settleProgress(store: Store, run: string, step: string): void {
  const data = lastProgress(store, run, step);
  if (data) {
    const message = `the attempt before had reached ${data.done.toLocaleString("en-US")} ${data.unit}`;
    appendToLog(store, run, { type: "step-event", step, event: "reached", message, data });
  }
  clearProgress(store, run, step);
}
