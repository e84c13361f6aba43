// Which failures are worth another attempt.
import { isUserError } from "../plan/errors.ts";
import { isDiskFullError } from "../store/room.ts";
import type { FailureCause, LoggedEvent } from "../store/run-log.ts";
import { eventsSinceLastStart } from "../store/run-state.ts";
import type { Failure, StepRequest } from "./job.ts";

/** A thrown error is probably a bug, and will come again. A killed process is probably bad luck. */
export const attemptsAllowed: Record<FailureCause, number> = {
  input: 1,
  error: 3,
  crash: 8,
  disk: Infinity,
  stopped: Infinity,
};

export const stopped: Failure = { cause: "stopped", message: "asked to stop" };
export const diskFull: Failure = { cause: "disk", message: "the disk is full. The run goes on once there is room." };

/** A request for work that the store does not have. Its message goes to Temporal, and must give nothing away. */
export class Refusal extends Error {}

/** The step was waiting here while another worker had room. */
export class GivenBack extends Error {}

export function failureOf(error: unknown): Failure {
  if (isDiskFullError(error)) return diskFull;
  if (isUserError(error)) return { cause: "input", message: error.message };
  if (error instanceof Error) return { cause: "error", message: error.message, stack: error.stack };
  return { cause: "error", message: String(error) };
}

/** Only a new checkpoint restarts the count: work that was not saved will be done again, and may well end the same way. */
export function failuresInARow(events: LoggedEvent[], request: StepRequest, cause: FailureCause): number {
  let failures = 0;
  let checkpoint: string | undefined;
  for (const event of eventsSinceLastStart(events)) {
    if (event.type !== "attempt-failed" && event.type !== "step-event") continue;
    if (event.step !== request.step || event.shard !== request.shard) continue;
    if (event.type === "attempt-failed") failures += Number(event.cause === cause);
    else if (event.event === "checkpoint") {
      const saved = JSON.stringify(event.data ?? event.message);
      if (saved !== checkpoint) failures = 0;
      checkpoint = saved;
    }
  }
  return failures;
}
