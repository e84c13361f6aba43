// Which failures are worth another attempt.
import { isUserError } from "../plan/errors.ts";
import { hasCode } from "../store/disk.ts";
import type { FailureCause, LoggedEvent } from "../store/run-log.ts";
import { eventsSinceLastStart } from "../store/run-state.ts";
import type { Failure, StepRequest } from "./job.ts";

/** A thrown error is probably a bug, and will come again. A killed process is probably bad luck. */
const attemptsWithoutProgress: Record<FailureCause, number> = {
  input: 1,
  error: 3,
  crash: 8,
  disk: Infinity,
  stopped: Infinity,
};

export function failureOf(error: unknown): Failure {
  if (isUserError(error)) return { cause: "input", message: error.message };
  if (hasCode(error, "ENOSPC", "EDQUOT")) {
    return { cause: "input", message: "the disk is full. Make room, then run: kunar resume" };
  }
  if (error instanceof Error) return { cause: "error", message: error.message, stack: error.stack };
  return { cause: "error", message: String(error) };
}

/**
 * Whether the failure just logged is the last. Only a new checkpoint restarts the count: work that was not saved will
 * be done again, and may well end the same way.
 */
export function shouldGiveUp(events: LoggedEvent[], request: StepRequest, cause: FailureCause): boolean {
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
  return failures >= attemptsWithoutProgress[cause];
}
