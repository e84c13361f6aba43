import { countOf } from "../../datasets/counts.ts";
import type { ProcessId } from "../../store/processes.ts";
import type { LoggedEvent } from "../../store/run-log.ts";

export const describeWorker = ({ host, pid }: ProcessId) => `${host}:${pid}`;

export function describePlace(place: { worker: ProcessId; device: string; threads: number }): string {
  return `${describeWorker(place.worker)} (${place.device}, ${countOf(place.threads, "thread")})`;
}

export function describeEvent(event: LoggedEvent): string {
  return `${"shard" in event && event.shard !== undefined ? `shard ${event.shard + 1}: ` : ""}${wordsFor(event)}`;
}

function wordsFor(event: LoggedEvent): string {
  switch (event.type) {
    case "run-started":
      return `started by Kunar ${event.version}${event.cluster ? ` through ${event.cluster.address}` : ""}`;
    case "stop-requested":
      return event.status === "paused" ? "asked to pause" : "asked to cancel";
    case "run-ended":
      return event.status;
    case "attempt-started":
      return `started on ${describePlace(event)}`;
    case "attempt-failed":
      return event.cause === "stopped" ? "stopped" : `an attempt failed: ${event.message}`;
    case "step-event":
      return event.message;
    case "shard-finished":
      return "done";
    case "step-finished":
      return `${event.cached ? "cached" : "done"}: ${event.summary}`;
    case "step-failed":
      return `failed: ${event.message}`;
    default:
      // From a later Kunar.
      return (event as { type: string }).type;
  }
}
