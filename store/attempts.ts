// The attempts at a run's steps and shards, and what each that was cut short cost, as a view of the log.
import type { LastProgress } from "./last-progress.ts";
import { isSameProcess, type ProcessId } from "./processes.ts";
import type { FailureCause, LoggedEvent } from "./run-log.ts";

export interface Loss {
  /** Only for a training. */
  updates?: number;
  seconds: number;
  /** False if the attempt may have come further than anything recorded. */
  exact: boolean;
}

export interface Attempt {
  step: string;
  shard?: number;
  /** From 1, through all resumes. Dividing a step into shards and joining them are attempts at the whole step. */
  number: number;
  worker: ProcessId;
  device: string;
  threads: number;
  started: string;
  /** Its end or, if it is `running` or has `vanished` with its worker, its last sign of life. */
  lastSeen: string;
  outcome: "running" | "finished" | "failed" | "stopped" | "vanished";
  cause?: FailureCause;
  message?: string;
  resumedFrom?: number;
  /** The furthest update that it is known to have made. */
  reached?: number;
  validations: number;
  bestValidation?: string;
  lost?: Loss;
}

interface Trace extends Attempt {
  /** When each update was saved. */
  saved: Map<number, string>;
  hasProgress?: boolean;
  next?: Trace;
}

export interface Present {
  /** Whether anything is still working on a step that the log leaves open. */
  isRunning(step: string): boolean;
  isTraining(step: string): boolean;
  progressOf(step: string): LastProgress | undefined;
}

export function attemptsIn(events: LoggedEvent[], present: Present): Attempt[] {
  const traces: Trace[] = [];
  const latest = new Map<string, Trace>();
  const open = new Set<Trace>();
  const slot = (step: string, shard?: number) => `${shard ?? ""}/${step}`;
  const close = (trace: Trace | undefined, outcome: Attempt["outcome"], time?: string) => {
    if (trace && open.delete(trace)) Object.assign(trace, { outcome, lastSeen: time ?? trace.lastSeen });
  };

  for (const event of events) {
    if (event.type === "run-started") for (const trace of open) close(trace, "vanished");
    if (!("step" in event)) continue;
    const { step, time } = event;
    const shard = "shard" in event ? event.shard : undefined;
    const trace = latest.get(slot(step, shard));
    if (event.type === "attempt-started") {
      // Dividing a step ends without a word, and a worker that lives logs every failure.
      if (shard !== undefined) close(latest.get(slot(step)), "finished");
      close(trace, isSameProcess(trace?.worker, event.worker) ? "finished" : "vanished");
      const { worker, device, threads } = event;
      const where = { step, shard, number: (trace?.number ?? 0) + 1, worker, device, threads };
      const next: Trace = {
        ...where,
        started: time,
        lastSeen: time,
        outcome: "running",
        validations: 0,
        saved: new Map(),
      };
      if (trace) trace.next = next;
      traces.push(next);
      latest.set(slot(step, shard), next);
      open.add(next);
    } else if (!trace || (event.type === "step-event" && event.event === "handover")) continue;
    else if (event.type === "attempt-failed") {
      if (open.has(trace)) Object.assign(trace, { cause: event.cause, message: event.message });
      close(trace, event.cause === "stopped" ? "stopped" : "failed", time);
    } else if (event.type === "step-event" && event.event === "reached") {
      noteProgress(trace, event.data as LastProgress);
    } else if (event.type === "step-event" || event.type === "shard-finished" || isComputed(event)) {
      // It lives, so that ending was a late word from the attempt that it replaced.
      if (trace.outcome === "stopped")
        Object.assign(trace, { outcome: "running", cause: undefined, message: undefined });
      if (trace.outcome === "running") open.add(trace);
      if (event.type === "step-event") noteEvent(trace, event);
      else close(trace, "finished", time);
    }
  }

  for (const trace of open) if (!present.isRunning(trace.step)) close(trace, "vanished");
  for (const trace of latest.values()) {
    const progress = trace.outcome !== "finished" && trace.shard === undefined && present.progressOf(trace.step);
    if (progress) noteProgress(trace, progress);
  }
  return traces.map((trace) => {
    const { saved: _, hasProgress: __, next: ___, ...attempt } = trace;
    const isCutShort = trace.outcome !== "finished" && trace.outcome !== "running";
    return isCutShort ? { ...attempt, lost: lossOf(trace, present.isTraining(trace.step)) } : attempt;
  });
}

const isComputed = (event: LoggedEvent) => event.type === "step-finished" && !event.cached;

function noteEvent(trace: Trace, { event, message, data, time }: Extract<LoggedEvent, { type: "step-event" }>): void {
  if (trace.outcome === "running") trace.lastSeen = time;
  const update = data?.update;
  if (typeof update !== "number" || event === "damaged") return;
  trace.reached = Math.max(trace.reached ?? 0, update);
  if (event === "resumed") trace.resumedFrom = update;
  if (event === "checkpoint") trace.saved.set(update, time);
  if (event === "validation") trace.validations++;
  if (event === "validation" && data!.best) trace.bestValidation = message.replace(" (best so far)", "");
}

function noteProgress(trace: Trace, { done, unit, time }: LastProgress): void {
  if (time < trace.started) return;
  trace.hasProgress = true;
  if (unit === "updates") trace.reached = Math.max(trace.reached ?? 0, done);
  if ((trace.outcome === "running" || trace.outcome === "vanished") && time > trace.lastSeen) trace.lastSeen = time;
}

function lossOf(trace: Trace, isTraining: boolean): Loss {
  const { saved, next, outcome, reached = 0, hasProgress = false } = trace;
  const secondsSince = (time: string) => Math.max(0, Date.parse(trace.lastSeen) - Date.parse(time)) / 1000;
  if (!isTraining) return { seconds: secondsSince(trace.started), exact: hasProgress || outcome !== "vanished" };
  // Where the next one really went on from: the last checkpoint may have been damaged.
  const kept = next?.reached === undefined ? ([...saved.keys()].at(-1) ?? trace.resumedFrom) : next.resumedFrom;
  const updates = Math.max(0, reached - (kept ?? 0));
  if (outcome === "stopped" && updates === 0 && saved.size > 0) return { updates, seconds: 0, exact: true };
  return { updates, seconds: secondsSince(saved.get(kept ?? 0) ?? trace.started), exact: hasProgress };
}

export function totalLoss(attempts: Attempt[]): Required<Loss> & { attempts: number } {
  const losses = attempts.flatMap(({ lost }) => lost ?? []);
  return {
    attempts: losses.length,
    updates: losses.reduce((sum, { updates = 0 }) => sum + updates, 0),
    seconds: losses.reduce((sum, { seconds }) => sum + seconds, 0),
    exact: losses.every(({ exact }) => exact),
  };
}
