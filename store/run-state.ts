// The state of a run, as a view of its log.
import { dependenciesOf } from "../plan/plan.ts";
import { holderOf } from "./leases.ts";
import { isSameProcess, type ProcessId } from "./processes.ts";
import { readProgress, type StepProgress } from "./progress.ts";
import { isFull } from "./room.ts";
import { type LoggedEvent, logReader, type RunOutcome, readLog } from "./run-log.ts";
import { listRuns, type Run, type StepOutline } from "./runs.ts";
import { sharedPlan } from "./shared-plans.ts";
import type { Store } from "./store.ts";
import { type Queue, queueOf, queues, type WorkerPresence, workersOn } from "./workers.ts";

/** As they follow "the run". */
export const unfinishedStatuses = {
  prepared: "is prepared",
  running: "is running",
  failed: "failed",
  paused: "is paused",
  cancelled: "was cancelled",
  interrupted: "was interrupted",
};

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
  worker?: ProcessId;
  progress?: StepProgress;
}

export interface RunState {
  /** A run that `kunar prepare` submitted has no log until it is started. */
  status: "prepared" | "running" | RunOutcome;
  /** False for a run whose worker vanished without a word. */
  ended: boolean;
  /** The queues that have a step ready, but no live worker. */
  waitingFor: Queue[];
  /** It is running, but can make no progress until there is room. Even the log may be unable to say so. */
  diskIsFull: boolean;
  steps: StepState[];
}

/** The lease that the store's worker holds for as long as it lives. */
export const workerLease = "worker";

export function currentState(store: Store, run: Run): RunState {
  return stateFrom(store, run, readLog(store, run.id));
}

/** Returns a function that gives the run's state now, and the events that its log has gained since the last call. */
export function stateReader(store: Store, run: Run): () => { state: RunState; added: LoggedEvent[] } {
  const readNewEvents = logReader(store, run.id);
  let recent: LoggedEvent[] = [];
  return () => {
    const added = readNewEvents();
    // Validations and checkpoints are most of a log, and change no state.
    recent = eventsSinceLastStart(recent.concat(added.filter(({ type }) => type !== "step-event")));
    return { state: stateFrom(store, run, recent), added };
  };
}

export function eventsSinceLastStart(events: LoggedEvent[]): LoggedEvent[] {
  const start = events.findLastIndex(({ type }) => type === "run-started");
  return events.slice(Math.max(0, start));
}

export function stateFrom(store: Store, run: Run, events: LoggedEvent[]): RunState {
  const steps = new Map<string, StepState>(
    run.steps.map((step) => [step.name, { ...step, status: "pending", cached: false, artifact: null }]),
  );
  const recent = eventsSinceLastStart(events);
  let outcome: RunOutcome | undefined;
  let requested: RunOutcome | undefined;
  for (const event of recent) {
    if (event.type === "run-ended") outcome = event.status;
    if (event.type === "stop-requested") requested = event.status;
    const step = "step" in event ? steps.get(event.step) : undefined;
    if (step && step.status !== "completed") Object.assign(step, changeBy(event, step, requested));
  }

  const start = recent[0]?.type === "run-started" ? recent[0] : undefined;
  const crew = start?.cluster && !outcome ? workersOn(store, start.cluster) : undefined;
  const isServed = () => (crew ? crew.length > 0 : isSameProcess(start?.worker, holderOf(store, workerLease)));
  const idle = events.length === 0 ? "prepared" : (requested ?? "interrupted");
  const status = outcome ?? (isServed() ? "running" : idle);
  for (const step of steps.values()) {
    const underWay = ["running", "retrying", "paused", "cancelled"].includes(step.status);
    if (underWay && status !== "running") {
      step.status = status === "cancelled" || status === "paused" ? status : "interrupted";
    } else if (step.status === "running" && crew && !crew.some(({ process }) => isSameProcess(process, step.worker))) {
      Object.assign(step, { status: "retrying", error: `its worker on ${step.worker?.host} is gone.` });
    }
    if (step.status === "pending" && status === "failed") step.status = "skipped";
    if (step.status === "running") step.progress = readProgress(store, run.id, step.name);
    else step.pid = step.worker = undefined;
  }
  const waitingFor = crew && !requested ? unservedQueues(store, run, steps, crew) : [];
  const ended = outcome !== undefined || status === requested;
  return {
    status,
    ended,
    waitingFor,
    diskIsFull: status === "running" && isFull(store.home),
    steps: [...steps.values()],
  };
}

function unservedQueues(store: Store, run: Run, steps: Map<string, StepState>, crew: WorkerPresence[]): Queue[] {
  const unserved = queues.filter((queue) => !crew.some((worker) => worker.queues.includes(queue)));
  if (unserved.length === 0) return [];
  const statusOf = (name: string) => steps.get(name)!.status;
  const ready = sharedPlan(store, run.id)
    .steps.filter(({ name }) => statusOf(name) !== "completed" && statusOf(name) !== "failed")
    .filter((step) => dependenciesOf(step).every((name) => statusOf(name) === "completed"));
  return unserved.filter((queue) => ready.some(({ kind }) => queueOf(kind) === queue));
}

function changeBy(event: LoggedEvent, step: StepState, requested?: RunOutcome): Partial<StepState> {
  switch (event.type) {
    case "attempt-started":
      if (step.status === "failed") return {};
      return {
        status: "running",
        started: step.started ?? event.time,
        pid: event.pid,
        worker: event.worker,
        error: undefined,
      };
    case "attempt-failed":
      if (event.cause === "stopped")
        return requested && step.started && step.status !== "failed" ? { status: requested } : {};
      if (step.status === "failed") return {};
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
