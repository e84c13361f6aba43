// What happened in a run, as one JSON object a line. Lines are only ever added.
import { appendFileSync, closeSync, fstatSync, fsyncSync, openSync, readSync } from "node:fs";
import { kunarPackage } from "../toolchain/package-root.ts";
import { type Artifact, mainDigestOf } from "./artifacts.ts";
import { unlessMissing } from "./disk.ts";
import { inTurn, isOnNetwork } from "./network-disk.ts";
import type { ProcessId } from "./processes.ts";
import { drawingOnReserve } from "./room.ts";
import type { Store } from "./store.ts";
import type { ClusterName } from "./workers.ts";

export type RunOutcome = "completed" | "failed" | "paused" | "cancelled" | "interrupted";

/** Who is at fault: the input, the code, a killed process, a full disk, or nobody because it was asked to stop. */
export type FailureCause = "input" | "error" | "crash" | "disk" | "stopped";

interface StepOrShard {
  step: string;
  shard?: number;
}

/** A run starts again with each resume. It has neither worker nor cluster if everything was cached. */
export interface RunStart {
  type: "run-started";
  version: string;
  /** Tells this start's workflow from earlier ones. */
  id?: string;
  /** The worker whose local server has the workflow. */
  worker?: ProcessId;
  /** The outside server that has it, where any worker may take it up. */
  cluster?: ClusterName;
}

export type RunEvent =
  | RunStart
  /** Steps now save what they can, and the run then ends with this status. */
  | { type: "stop-requested"; status: "paused" | "cancelled" }
  | { type: "run-ended"; status: RunOutcome }
  | ({ type: "attempt-started"; worker: ProcessId; pid: number; device: string; threads: number } & StepOrShard)
  | ({ type: "attempt-failed"; cause: FailureCause; message: string; stack?: string } & StepOrShard)
  | ({ type: "step-event"; event: string; message: string; data?: Record<string, unknown> } & StepOrShard)
  | { type: "shard-finished"; step: string; shard: number }
  | { type: "step-finished"; step: string; key: string; artifact: string; cached: boolean; summary: string }
  | { type: "step-failed"; step: string; message: string };

export type LoggedEvent = RunEvent & { time: string };

const newline = 0x0a;

export const logPath = (store: Store, run: string) => store.path("runs", run, "log.jsonl");

/** Whatever the worker and its compute processes print. */
export const workerLogPath = (store: Store) => store.path("local", "worker.log");

export function runStarted(worker?: ProcessId, more: Pick<RunStart, "id" | "cluster"> = {}): RunEvent {
  return { type: "run-started", version: kunarPackage().version, worker, ...more };
}

export function stepFinished(step: string, artifact: Artifact, cached: boolean): RunEvent {
  const { key, summary } = artifact;
  return { type: "step-finished", step, key, artifact: mainDigestOf(artifact), cached, summary: summary.text };
}

/** Events given together are written together. */
export function appendToLog(store: Store, run: string, ...events: RunEvent[]): void {
  const time = new Date().toISOString();
  const lines = events.map((event) => `${JSON.stringify({ time, ...event })}\n`).join("");
  const path = logPath(store, run);
  const isLast = events.some(({ type }) => type === "run-ended");
  const write = () => append(path, lines, isLast);
  drawingOnReserve(store, () => (isOnNetwork(store.home) ? inTurn(`${path}.lock`, write) : write()));
}

function append(path: string, lines: string, flush: boolean): void {
  const file = openSync(path, "a+");
  try {
    const { size } = fstatSync(file);
    const last = Buffer.of(newline);
    if (size > 0) readSync(file, last, 0, 1, size - 1);
    // A line torn by a crash must not swallow the next.
    appendFileSync(file, last[0] === newline ? lines : `\n${lines}`);
    if (flush) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Returns a function that gives the events added since it was last called. Torn lines are skipped. */
export function logReader(store: Store, run: string): () => LoggedEvent[] {
  let offset = 0;
  return () => {
    const file = unlessMissing(() => openSync(logPath(store, run), "r"));
    if (file === undefined) return [];
    try {
      const bytes = Buffer.alloc(Math.max(0, fstatSync(file).size - offset));
      const length = readSync(file, bytes, 0, bytes.length, offset);
      const whole = bytes.subarray(0, length).lastIndexOf(newline) + 1;
      offset += whole;
      return bytes.toString("utf8", 0, whole).split("\n").flatMap(parseLine);
    } finally {
      closeSync(file);
    }
  };
}

export function readLog(store: Store, run: string): LoggedEvent[] {
  return logReader(store, run)();
}

export const lastStartOf = (store: Store, run: string) =>
  readLog(store, run).findLast((event) => event.type === "run-started");

function parseLine(line: string): LoggedEvent[] {
  try {
    return [JSON.parse(line) as LoggedEvent];
  } catch {
    return [];
  }
}
