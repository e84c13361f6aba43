// The worker's half of the wrapper around every step: key, cache, lease, and what a failure means.
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { Plan, PlanStep } from "../plan/plan.ts";
import { findArtifact } from "../store/artifacts.ts";
import { readEnding } from "../store/endings.ts";
import { settleProgress } from "../store/last-progress.ts";
import { holderOf, type Lease, withLease } from "../store/leases.ts";
import { isSameProcess, thisProcess } from "../store/processes.ts";
import { clearProgress, writeProgress } from "../store/progress.ts";
import { type KeyedStep, stepResolver } from "../store/resolve.ts";
import { isFull, unlessDiskIsFull, waitForRoom } from "../store/room.ts";
import { appendToLog, logPath, readLog, stepFinished, workerLogPath } from "../store/run-log.ts";
import { countFinishedShards, readLayout, shardFolder, writeLayout } from "../store/shards.ts";
import { sharedPlan } from "../store/shared-plans.ts";
import type { Store } from "../store/store.ts";
import { withTemporaryFolder } from "../store/temporary.ts";
import { liveWorkers, queueOf } from "../store/workers.ts";
import { settleEnding } from "./ending.ts";
import { attemptsAllowed, diskFull, failureOf, failuresInARow, GivenBack, Refusal, stopped } from "./failures.ts";
import type { Failure, JobOutcome, StepReply, StepRequest, WithComputeProcess } from "./job.ts";
import { lanesFor } from "./lanes.ts";
import { watchMs } from "./run-watch.ts";

export interface Resources {
  store: Store;
  withComputeProcess: WithComputeProcess;
  /** How long a holder may leave a step's lease unrenewed. */
  silenceMs?: number;
}

export type AttemptResult = { reply: StepReply; failure?: undefined } | { failure: Failure; final: boolean };

interface Attempt extends KeyedStep {
  plan: Plan;
  request: StepRequest;
  roundStart?: number;
  isRetry: boolean;
}

/** Makes one attempt at a step or shard, and logs how it went. Throws a `Refusal` if the store has no such work. */
export async function attemptStep(
  resources: Resources,
  request: StepRequest,
  signal: AbortSignal,
  isRetry = false,
): Promise<AttemptResult> {
  const { store } = resources;
  const { run, step, shard } = request;
  const plan = sharedPlan(store, run);
  const planned = plan.steps.find(({ name }) => name === step);
  if (!planned) throw new Refusal("its run has no such step.");

  let outcome: JobOutcome;
  try {
    if (planned.kind === "train") await settleEnding(store, stepResolver(store, plan)(step), signal);
    outcome = await produce(resources, { ...admit(store, plan, request), plan, request, isRetry }, signal);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (error instanceof GivenBack) return { failure: stopped, final: false };
    outcome = { failure: failureOf(error) };
  }
  if (!outcome.failure) return outcome;

  // A full disk shows in many ways, a crash among them.
  const isUnexplained = outcome.failure.cause === "error" || outcome.failure.cause === "crash";
  const failure = signal.aborted ? stopped : isUnexplained && isFull(store.home) ? diskFull : outcome.failure;
  unlessDiskIsFull(() => appendToLog(store, run, { type: "attempt-failed", step, shard, ...failure }));
  if (failure.cause === "stopped") return { failure, final: false };
  const failures = failuresInARow(readLog(store, run), request, failure.cause);
  const final = failures >= attemptsAllowed[failure.cause];
  if (final) appendToLog(store, run, { type: "step-failed", step, message: explain(store, run, planned, failure) });
  if (failure.cause === "disk") await waitForRoom(store, failures, signal);
  return { failure, final };
}

/** How a step divides is taken from the store: joining too few shards would publish a result that lacks rows. */
function admit(store: Store, plan: Plan, { step, shard, shards }: StepRequest): KeyedStep & { roundStart?: number } {
  const resolved = stepResolver(store, plan)(step);
  if (resolved.missing) throw new Refusal(`the result of ${resolved.missing[0]} is gone. Run: kunar resume`);
  if (resolved.artifact || (shards === undefined && shard === undefined)) return resolved;
  const layout = readLayout(store, resolved.key);
  // Another run may have finished the step, and cleared its shards away, just now.
  if (!layout && findArtifact(store, resolved.key)) return resolved;
  if (!layout || layout.shards !== shards || (shard ?? 0) >= shards) {
    throw new Refusal("its shards are not those in the store. Run: kunar resume");
  }
  return { ...resolved, roundStart: layout.roundStarts.findLast((start) => start <= (shard ?? 0)) };
}

function explain(store: Store, run: string, { label }: PlanStep, { cause, message }: Failure): string {
  if (cause === "input") return `${label}: ${message}`;
  const details = cause === "crash" ? workerLogPath(store) : logPath(store, run);
  return `${label}: ${message} (It failed this way several times in a row. See ${details})`;
}

async function produce(resources: Resources, attempt: Attempt, signal: AbortSignal): Promise<JobOutcome> {
  const { store, silenceMs } = resources;
  const { key, request } = attempt;
  const { run, step, shard, shards } = request;
  const isDone = () =>
    findArtifact(store, key) !== undefined || (shard !== undefined && existsSync(shardFolder(store, key, shard)));

  const lease = shard === undefined ? key : `${key}.${shard}`;
  if (attempt.isRetry) askForHandover(store, lease, request);
  // Whoever held the lease before may have done the work.
  const computeOnce = async (held: Lease) => (isDone() ? undefined : compute(resources, attempt, held, signal));
  const outcome = isDone() ? undefined : await withLease(store, lease, computeOnce, signal, silenceMs);
  if (outcome?.failure && !isDone()) return outcome;

  if (outcome && !outcome.failure && outcome.reply.shards) {
    const { shards, roundStarts = [] } = outcome.reply;
    writeLayout(store, key, { shards, roundStarts });
    const workers = liveWorkers(store).filter(({ queues }) => queues.includes(queueOf(attempt.step.kind)));
    return { reply: { shards, roundStarts, cores: workers.reduce((sum, { cores }) => sum + cores, 0) || 1 } };
  }
  if (shard !== undefined) {
    if (outcome) appendToLog(store, run, { type: "shard-finished", step, shard });
    writeProgress(store, run, step, { done: countFinishedShards(store, key), total: shards, unit: "shards" });
  } else {
    appendToLog(store, run, stepFinished(step, findArtifact(store, key)!, outcome === undefined));
    clearProgress(store, run, step);
    await rm(store.path("shards", key), { recursive: true, force: true });
  }
  return { reply: {} };
}

/** A worker that is cut off from Temporal may still reach the store. Told there, it saves a checkpoint and lets go. */
function askForHandover(store: Store, lease: string, { run, step, shard }: StepRequest): void {
  const holder = holderOf(store, lease);
  if (!holder || isSameProcess(holder, thisProcess())) return;
  const isThisRuns = readLog(store, run).some(
    (event) =>
      event.type === "attempt-started" &&
      event.step === step &&
      event.shard === shard &&
      isSameProcess(event.worker, holder),
  );
  if (!isThisRuns) return;
  const to = thisProcess();
  const message = `Temporal lost its worker on ${holder.host}; one on ${to.host} takes over`;
  appendToLog(store, run, { type: "step-event", step, shard, event: "handover", message, data: { to } });
}

async function compute(resources: Resources, attempt: Attempt, lease: Lease, signal: AbortSignal) {
  const { store, withComputeProcess } = resources;
  const { plan, key, recipe, roundStart, endedByHand } = attempt;
  const { kind } = attempt.step;
  const { run, step, shard, shards } = attempt.request;
  const isTraining = kind === "train";
  const lanes = isTraining ? lanesFor(store, plan, step, key, recipe) : undefined;
  const ending = new AbortController();
  const endingWatch = isTraining ? setInterval(() => readEnding(store, key) && ending.abort(), watchMs) : undefined;
  const stop = AbortSignal.any([signal, lease.lost, ending.signal]);

  const outcome = await withComputeProcess({ kind, lanes }, stop, ({ pid, device, threads, perform }) => {
    if (shards === undefined) settleProgress(store, run, step);
    appendToLog(store, run, { type: "attempt-started", step, shard, worker: thisProcess(), pid, device, threads });
    if (endedByHand) {
      const message = `ended by hand at update ${endedByHand.update}`;
      appendToLog(store, run, { type: "step-event", step, event: "ended", message, data: { ...endedByHand } });
    }
    const job = { run, step, shard, shards, roundStart, home: store.home, key, device, threads };
    return withTemporaryFolder(store, (folder) => perform({ ...job, folder }));
  })
    .catch((error): JobOutcome => {
      if (!stop.aborted) throw error;
      return { failure: stopped };
    })
    .finally(() => clearInterval(endingWatch));
  // What befalls an attempt whose step has moved on must not count against the step.
  return outcome.failure && (stop.aborted || !lease.isHeld()) ? { failure: stopped } : outcome;
}
