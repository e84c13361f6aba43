// Asking another process to end, and being asked.
import { hasCode } from "../store/disk.ts";
import type { ProcessId } from "../store/processes.ts";

/** A terminal sends these to a worker's whole group. */
export const stopSignals = ["SIGTERM", "SIGINT", "SIGHUP"];

/** From now on those signals abort this, and no longer end the process. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const signal of stopSignals) process.on(signal, () => stop.abort());
  return stop.signal;
}

export function sendSignal({ pid }: ProcessId, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (!hasCode(error, "ESRCH")) throw error;
  }
}
