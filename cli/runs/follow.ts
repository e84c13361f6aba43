import { setTimeout as sleep } from "node:timers/promises";
import type { LoggedEvent } from "../../store/run-log.ts";
import { eventsSinceLastStart, type RunState, stateReader } from "../../store/run-state.ts";
import type { Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { openDisplay } from "./progress.ts";

const pollMs = 100;
const quietPollMs = 500;
/** A worker that dies this often with nothing to show for it is not helped by another. */
const revivalsWithoutProgress = 3;

/**
 * Shows a run's progress until it ends or `signal` is aborted. If its worker vanishes, calls any `revive`.
 * Returns the failures that it has already told, because other branches were still running.
 */
export async function followRun(
  store: Store,
  run: Run,
  revive: (() => Promise<void>) | undefined,
  signal: AbortSignal,
) {
  const display = await openDisplay();
  const read = stateReader(store, run);
  const told = new Set<string>();
  let revivals = 0;
  let newsAt = 0;
  let lastHoldUp: string | undefined;
  try {
    while (!signal.aborted) {
      const { state, added: events } = read();
      const added = eventsSinceLastStart(events);
      if (added.length > 0) newsAt = performance.now();
      display.update(state, added);
      if (state.ended) break;

      if (state.steps.some(({ status }) => status === "running")) {
        for (const { status, error } of state.steps) {
          if (status !== "failed" || told.has(error!)) continue;
          told.add(error!);
          display.note(`kunar: ${error}`);
        }
      }
      if (added.some(isProgress)) revivals = 0;
      const holdUp = describeHoldUp(state);
      if (holdUp && holdUp !== lastHoldUp) {
        display.note(holdUp);
        // Other machines' workers keep a run alive, even if this machine's has died.
        if (state.status === "running" && state.waitingFor.length > 0) await revive?.();
      }
      lastHoldUp = holdUp;
      if (state.status === "running" || !revive) await sleep(performance.now() - newsAt < 2000 ? pollMs : quietPollMs);
      else if (revivals++ === revivalsWithoutProgress) break;
      else {
        display.note("The worker is gone. Going on with another.");
        // When a whole job is signalled, this command's own signal may be a moment behind its worker's.
        await sleep(pollMs);
        if (!signal.aborted) await revive();
      }
    }
  } finally {
    display.close();
  }
  return told;
}

function describeHoldUp({ diskIsFull, waitingFor }: RunState): string | undefined {
  if (diskIsFull) return "The disk is full. The run goes on once there is room.";
  if (waitingFor.length === 0) return undefined;
  return `Waiting for a worker. Start one with: kunar worker --queue ${waitingFor.join(" ")}`;
}

function isProgress(event: LoggedEvent): boolean {
  if (event.type === "step-finished") return !event.cached;
  return event.type === "shard-finished" || (event.type === "step-event" && event.event === "checkpoint");
}
