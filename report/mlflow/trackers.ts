// Starts and ends the processes that send runs to MLflow. They are apart from the worker, so no outage can hold it up,
// and each has the variables of the terminal that last started its run.
import { rmSync } from "node:fs";
import { namesIn, readUnflushedJson, replaceFile } from "../../store/disk.ts";
import { type ProcessId, startOf, stateOf, thisProcess } from "../../store/processes.ts";
import type { Store } from "../../store/store.ts";
import { becomesTrue, forkDetached } from "../../workers/detached.ts";
import { sendSignal } from "../../workers/signals.ts";
import type { News } from "./follow.ts";

export interface Tracker {
  /** The latest that it has told. */
  news?: News;
  hasEnded: boolean;
}

const lastTryMs = 10_000;

export const trackerLogPath = (store: Store) => store.path("local", "tracking.log");

/** Those on this machine, of one run or of all. The notes of dead ones are removed. */
function liveTrackers(store: Store, run?: string): ProcessId[] {
  return namesIn(store.path("local", "trackers")).flatMap((name) => {
    const path = store.path("local", "trackers", name);
    const note = readUnflushedJson<ProcessId & { run: string }>(path);
    const state = note && stateOf(note);
    if (state === "dead") rmSync(path, { force: true });
    return note && state === "alive" && note.run === (run ?? note.run) ? [note] : [];
  });
}

/** Replaces any tracker that the run has. */
export function startTracker(store: Store, run: string): Tracker {
  for (const earlier of liveTrackers(store, run)) sendSignal(earlier, "SIGKILL");
  const child = forkDetached(new URL("tracker-main.js", import.meta.url), [store.home, run], trackerLogPath(store));
  const tracker: Tracker = { hasEnded: false };
  child.on("message", (news) => Object.assign(tracker, { news }));
  child.on("error", ({ message }) => Object.assign(tracker, { news: { problem: message }, hasEnded: true }));
  child.on("disconnect", () => Object.assign(tracker, { hasEnded: true }));
  child.unref();
  child.channel?.unref();

  const started = child.pid === undefined ? undefined : startOf(child.pid);
  if (started) {
    const note = { ...thisProcess(), pid: child.pid, started, run };
    replaceFile(store.path("local", "trackers", `${note.host}-${note.pid}`), JSON.stringify(note), { flush: false });
  }
  return tracker;
}

/** Gives the trackers of one run, or of all, a moment to send how it ended. */
export async function stopTrackers(store: Store, run?: string): Promise<void> {
  for (const name of ["SIGTERM", "SIGKILL"] as const) {
    for (const tracker of liveTrackers(store, run)) sendSignal(tracker, name);
    await becomesTrue(() => liveTrackers(store, run).length === 0, lastTryMs);
  }
}
