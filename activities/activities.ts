// What Temporal can call: one activity type for each kind of step, and one that closes a run's log.
// Whoever can reach the server can call them too. So an argument only picks among the work that the store's owner has
// started, and nothing goes back but counts and fixed words.
import { ApplicationFailure, Context } from "@temporalio/activity";
import { z } from "zod";
import { type StepKind, stepKinds } from "../plan/kinds.ts";
import { isSameProcess, type ProcessId, thisProcess } from "../store/processes.ts";
import { stepResolver } from "../store/resolve.ts";
import { isDiskFullError } from "../store/room.ts";
import { appendToLog, type LoggedEvent } from "../store/run-log.ts";
import { readPlan } from "../store/runs.ts";
import { Refusal } from "./failures.ts";
import type { StepReply, StepRequest } from "./job.ts";
import type { RunWatch, RunWatches } from "./run-watch.ts";
import { attemptStep, type Resources } from "./wrapper.ts";

const requestSchema = z.object({
  run: z.string(),
  step: z.string(),
  shards: z.int().positive().optional(),
  shard: z.int().nonnegative().optional(),
});

const endingSchema = z.object({
  run: z.string(),
  /** The id of the start that the workflow belongs to. */
  start: z.string(),
  status: z.enum(["completed", "failed", "cancelled"]),
  /** Steps that failed without being able to say so in the log. */
  unlogged: z.array(z.object({ step: z.string(), message: z.string() })),
});

export type RunEnding = z.output<typeof endingSchema>;

export type StepActivities = Record<StepKind, (request: StepRequest) => Promise<StepReply>>;

export interface RunActivities {
  endRun(ending: RunEnding): Promise<void>;
}

export interface Duty {
  runs: RunWatches;
  heartbeatMs: number;
  /** Aborted when the worker is leaving. */
  leaving: AbortSignal;
}

const longestMessage = 300;

function parse<Schema extends z.ZodType>(schema: Schema, given: unknown): z.output<Schema> {
  const { success, data } = schema.safeParse(given);
  if (!success) throw new Refusal("the request is malformed.");
  return data;
}

/** Another error's message may quote a file, so it goes only to the worker's own log. */
function disclose(error: unknown): never {
  if (isDiskFullError(error)) throw ApplicationFailure.retryable("The disk is full.", "disk");
  if (error instanceof Refusal) throw ApplicationFailure.nonRetryable(error.message, "unlogged");
  console.error(error);
  throw ApplicationFailure.nonRetryable("the worker could not use the store. See the worker's log.", "unlogged");
}

function endsAttempt(event: LoggedEvent, { step, shard }: StepRequest): boolean {
  if (event.type !== "step-event") return ["run-started", "run-ended", "stop-requested"].includes(event.type);
  const isHandover = event.event === "handover" && event.step === step && event.shard === shard;
  return isHandover && !isSameProcess(event.data?.to as ProcessId, thisProcess());
}

export function stepActivities(resources: Resources, { runs, heartbeatMs, leaving }: Duty): StepActivities {
  async function attempt(context: Context, given: unknown) {
    const request = parse(requestSchema, given);
    const watch = runs.find(request.run);
    if (!watch?.start || watch.requested) throw new Refusal("its run is not under way.");
    const stop = new AbortController();
    const abort = () => stop.abort();
    const stopListening = watch.listen((event) => endsAttempt(event, request) && abort());
    // Node 20 would keep a signal from `AbortSignal.any` for as long as the worker lives.
    const signals = [context.cancellationSignal, leaving];
    for (const signal of signals) signal.aborted ? abort() : signal.addEventListener("abort", abort);
    const heartbeats = setInterval(() => context.heartbeat(), heartbeatMs);
    try {
      return { request, ...(await attemptStep(resources, request, stop.signal, context.info.attempt > 1)) };
    } finally {
      clearInterval(heartbeats);
      for (const signal of signals) signal.removeEventListener("abort", abort);
      stopListening();
    }
  }

  async function runStep(given: StepRequest): Promise<StepReply> {
    const context = Context.current();
    const result = await attempt(context, given).catch(disclose);
    if (!result.failure) return result.reply;
    if (context.cancellationSignal.aborted) return context.cancelled;
    const { request, failure, final } = result;
    const isFault = failure.cause !== "stopped";
    throw ApplicationFailure.create({
      message: isFault ? `${request.step} failed. See: kunar status ${request.run}` : `${request.step} was given back.`,
      type: failure.cause,
      nonRetryable: final,
      ...(!isFault && { category: "BENIGN", nextRetryDelay: 100 }),
    });
  }

  return Object.fromEntries(Object.keys(stepKinds).map((kind) => [kind, runStep])) as StepActivities;
}

export function runActivities({ store }: Pick<Resources, "store">, { runs }: Pick<Duty, "runs">): RunActivities {
  function close({ run, requested }: RunWatch, ending: RunEnding): void {
    const plan = readPlan(store, run);
    const resolve = stepResolver(store, plan);
    const unfinished = new Set(plan.steps.map(({ name }) => name).filter((name) => !resolve(name).artifact));
    // Only the store can say that a run is complete.
    const reported = ending.status === "completed" ? "interrupted" : ending.status;
    const status = unfinished.size === 0 ? "completed" : (requested ?? reported);
    const failures = (status === "failed" ? ending.unlogged : [])
      .filter(({ step }) => unfinished.delete(step))
      .map(({ step, message }) => ({ type: "step-failed" as const, step, message: message.slice(0, longestMessage) }));
    appendToLog(store, run, ...failures, { type: "run-ended", status });
  }

  return {
    async endRun(given) {
      try {
        const ending = parse(endingSchema, given);
        const watch = runs.find(ending.run);
        if (watch && watch.start?.id === ending.start) close(watch, ending);
      } catch (error) {
        disclose(error);
      }
    },
  };
}
