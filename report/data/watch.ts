import { statSync } from "node:fs";
import { unlessMissing } from "../../store/disk.ts";
import { logPath } from "../../store/run-log.ts";
import { type RunState, stateReader } from "../../store/run-state.ts";
import { type Run, runExists } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

export interface Glance {
  exists: boolean;
  /** Changes whenever anything but a step's progress does. */
  version: string;
  state: RunState;
  /** The time of the log's last line. */
  updated: string;
}

/** Returns a function that tells a run's state now. It reads only what the log has gained since the last call. */
export function watchRun(store: Store, run: Run): () => Glance {
  const read = stateReader(store, run);
  let updated = run.submitted;
  return () => {
    const size = unlessMissing(() => statSync(logPath(store, run.id)).size);
    const { state, added } = read();
    updated = added.at(-1)?.time ?? updated;
    return { exists: runExists(store, run.id), version: `${size} ${state.status}`, state, updated };
  };
}
