// The state of a run, as a view of its log.
import { holderOf } from "./leases.ts";
import { isSameProcess, type ProcessId } from "./processes.ts";
import { readProgress, type StepProgress } from "./progress.ts";
import { type LoggedEvent, type RunOutcome, readLog } from "./run-log.ts";
import { listRuns, type Run, type StepOutline } from "./runs.ts";
import type { Store } from "./store.ts";

export type StepStatus = "pending" | "running" | "retrying" | "skipped" | RunOutcome;

export interface StepState extends StepOutline {
  status: StepStatus;
  /** Whether the result was already in the store when the run last started or reached the step. */
  cached: boolean;
  /** The content digest of the first output. */
  artifact: string | null;
  key?: string;
  summary?: string;
  error?: string;
  started?: string;
  ended?: string;
  /** Of the compute process, while it runs. */
  pid?: number;
  progress?: StepProgress;
}

export interface RunState {
  status: "running" | RunOutcome;
  /** False for a run whose worker vanished without a word. */
  ended: boolean;
  steps: StepState[];
}

/** The lease that the store's worker holds for as long as it lives. */
export const workerLease = "worker";

export function currentState(store: Store, run: Run): RunState {
  return stateFrom(store, run, readLog(store, run.id));
}

export function eventsSinceLastStart(events: LoggedEvent[]): LoggedEvent[] {
  const start = events.findLastIndex(({ type }) => type === "run-started");
  return events.slice(Math.max(0, start));
}

export function stateFrom(store: Store, run: Run, events: LoggedEvent[]): RunState {
  const steps = new Map<string, StepState>(
    run.steps.map((step) => [step.name, { ...step, status: "pending", cached: false, artifact: null }]),
  );
  let outcome: RunOutcome | undefined;
  let worker: ProcessId | undefined;
  for (const event of eventsSinceLastStart(events)) {
    if ("worker" in event) worker = event.worker;
    if (event.type === "run-ended") outcome = event.status;
    const step = "step" in event ? steps.get(event.step) : undefined;
    if (step && step.status !== "completed") Object.assign(step, changeBy(event, step));
  }

  const status = outcome ?? (isSameProcess(worker, holderOf(store, workerLease)) ? "running" : "interrupted");
  for (const step of steps.values()) {
    const underWay = step.status === "running" || step.status === "retrying";
    if (underWay && status !== "running") step.status = status === "cancelled" ? status : "interrupted";
    if (step.status === "pending" && status === "failed") step.status = "skipped";
    if (step.status === "running") step.progress = readProgress(store, run.id, step.name);
    else step.pid = undefined;
  }
  return { status, ended: outcome !== undefined, steps: [...steps.values()] };
}

function changeBy(event: LoggedEvent, step: StepState): Partial<StepState> {
  switch (event.type) {
    case "attempt-started":
      if (step.status === "failed") return {};
      return { status: "running", started: step.started ?? event.time, pid: event.pid, error: undefined };
    case "attempt-failed":
      if (step.status === "failed" || event.cause === "stopped") return {};
      return { status: "retrying", error: event.message };
    case "step-failed":
      return { status: "failed", error: event.message, ended: event.time };
    case "step-finished": {
      const { key, artifact, cached, summary, time } = event;
      return { status: "completed", key, artifact, cached, summary, ended: time, error: undefined };
    }
    default:
      return {};
  }
}

/** The key that each step last finished under, whichever version of Kunar ran it. */
export function finishedKeys(store: Store, run: string): Map<string, string> {
  return new Map(
    readLog(store, run).flatMap((event) => (event.type === "step-finished" ? [[event.step, event.key]] : [])),
  );
}

export function runsUnderWay(store: Store): Run[] {
  return listRuns(store).filter((run) => currentState(store, run).status === "running");
}
