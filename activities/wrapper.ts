// The worker's half of the wrapper around every step: key, cache, lease, and what a failure means.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { UserError } from "../plan/errors.ts";
import type { PlanStep } from "../plan/plan.ts";
import { findArtifact } from "../store/artifacts.ts";
import { namesIn } from "../store/disk.ts";
import { withLease } from "../store/leases.ts";
import { thisProcess } from "../store/processes.ts";
import { clearProgress, writeProgress } from "../store/progress.ts";
import { stepResolver } from "../store/resolve.ts";
import { appendToLog, logPath, readLog, stepFinished, workerLogPath } from "../store/run-log.ts";
import { readPlan } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { withTemporaryFolder } from "../store/temporary.ts";
import { failureOf, shouldGiveUp } from "./failures.ts";
import type { Failure, JobOutcome, StepReply, StepRequest, WithComputeProcess } from "./job.ts";

export interface Resources {
  store: Store;
  withComputeProcess: WithComputeProcess;
}

export type AttemptResult = { reply: StepReply; failure?: undefined } | { failure: Failure; final: boolean };

/** Makes one attempt at a step or shard, and logs how it went. Throws only if the run cannot be read or logged to. */
export async function attemptStep(
  resources: Resources,
  request: StepRequest,
  signal: AbortSignal,
): Promise<AttemptResult> {
  const { store } = resources;
  const { run, step, shard } = request;
  const resolved = stepResolver(store, readPlan(store, run))(step);
  const outcome: JobOutcome = resolved.missing
    ? { failure: failureOf(new UserError(`the result of ${resolved.missing[0]} is gone. Run: kunar resume`)) }
    : await produce(resources, request, resolved, signal).catch((error) => ({ failure: failureOf(error) }));
  if (!outcome.failure) return outcome;

  const failure: Failure = signal.aborted ? { cause: "stopped", message: "asked to stop" } : outcome.failure;
  appendToLog(store, run, { type: "attempt-failed", step, shard, ...failure });
  const final = shouldGiveUp(readLog(store, run), request, failure.cause);
  if (final)
    appendToLog(store, run, { type: "step-failed", step, message: explain(store, run, resolved.step, failure) });
  return { failure, final };
}

function explain(store: Store, run: string, { label }: PlanStep, { cause, message }: Failure): string {
  if (cause === "input") return `${label}: ${message}`;
  const details = cause === "crash" ? workerLogPath(store) : logPath(store, run);
  return `${label}: ${message} (It failed this way several times in a row. See ${details})`;
}

async function produce(
  { store, withComputeProcess }: Resources,
  request: StepRequest,
  { step: { kind }, key }: { step: PlanStep; key: string },
  signal: AbortSignal,
): Promise<JobOutcome> {
  const { run, step, shard, shards } = request;
  const shardsFolder = store.path("shards", key);
  const isDone = () =>
    findArtifact(store, key) !== undefined ||
    (shard !== undefined && existsSync(store.path("shards", key, String(shard))));

  const compute = (lost: AbortSignal) =>
    withComputeProcess(kind, AbortSignal.any([signal, lost]), ({ pid, device, threads, perform }) => {
      if (shards === undefined) clearProgress(store, run, step);
      appendToLog(store, run, { type: "attempt-started", step, shard, worker: thisProcess(), pid, device, threads });
      return withTemporaryFolder(store, (folder) =>
        perform({ ...request, home: store.home, key, folder, device, threads }),
      );
    });

  const lease = shard === undefined ? key : `${key}.${shard}`;
  // Whoever held the lease before may have done the work.
  const outcome = isDone()
    ? undefined
    : await withLease(store, lease, async ({ lost }) => (isDone() ? undefined : compute(lost)), signal);
  if (outcome?.failure || outcome?.reply.shards) return outcome;

  if (shard !== undefined) {
    if (outcome) appendToLog(store, run, { type: "shard-finished", step, shard });
    writeProgress(store, run, step, { done: namesIn(shardsFolder).length, total: shards, unit: "shards" });
  } else {
    appendToLog(store, run, stepFinished(step, findArtifact(store, key)!, outcome === undefined));
    clearProgress(store, run, step);
    await rm(shardsFolder, { recursive: true, force: true });
  }
  return { reply: {} };
}
