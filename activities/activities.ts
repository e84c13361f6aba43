// What Temporal can call: one activity type for each kind of step, and one that closes a run's log.
import { ApplicationFailure, Context } from "@temporalio/activity";
import { type StepKind, stepKinds } from "../plan/kinds.ts";
import { appendToLog, type RunOutcome } from "../store/run-log.ts";
import { failureOf } from "./failures.ts";
import type { StepReply, StepRequest } from "./job.ts";
import { attemptStep, type Resources } from "./wrapper.ts";

export type StepActivities = Record<StepKind, (request: StepRequest) => Promise<StepReply>>;

export interface RunEnding {
  run: string;
  status: RunOutcome;
  /** Steps that failed without being able to say so in the log. */
  unlogged: { step: string; message: string }[];
}

export interface RunActivities {
  endRun(ending: RunEnding): Promise<void>;
}

/** Cancellation reaches an activity only in the answer to a heartbeat. */
export const heartbeatMs = 1000;

export function createActivities(resources: Resources): StepActivities & RunActivities {
  async function runStep(request: StepRequest): Promise<StepReply> {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), heartbeatMs);
    const result = await attemptStep(resources, request, context.cancellationSignal)
      .catch((error) => Promise.reject(ApplicationFailure.nonRetryable(failureOf(error).message, "unlogged")))
      .finally(() => clearInterval(heartbeats));
    if (!result.failure) return result.reply;
    if (context.cancellationSignal.aborted) return context.cancelled;
    // The message may quote the user's text, so it stays in the store.
    const message = `${request.step} failed. See: kunar status ${request.run}`;
    throw ApplicationFailure.create({ message, type: result.failure.cause, nonRetryable: result.final });
  }

  return {
    ...(Object.fromEntries(Object.keys(stepKinds).map((kind) => [kind, runStep])) as StepActivities),
    async endRun({ run, status, unlogged }) {
      const failures = unlogged.map((failure) => ({ type: "step-failed" as const, ...failure }));
      appendToLog(resources.store, run, ...failures, { type: "run-ended", status });
    },
  };
}
