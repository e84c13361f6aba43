// How commands find the store's worker.
import { rmSync } from "node:fs";
import { readUnflushedJson, replaceFile } from "../store/disk.ts";
import { holderOf } from "../store/leases.ts";
import { isSameProcess, type ProcessId } from "../store/processes.ts";
import { workerLease } from "../store/run-state.ts";
import type { Store } from "../store/store.ts";
import type { ClusterName } from "../store/workers.ts";

export interface WorkerRecord extends ClusterName {
  process: ProcessId;
  /** Of its code and settings. */
  fingerprint: string;
  /** Of the language model's key, if it has one. */
  keyMark?: string;
  /** Absent on a cluster that Kunar did not start. */
  server?: { pid: number; ui: string };
}

/** Held while a worker is started, stopped or given a run, and by the worker while it decides that it is idle. */
export const controlLease = "control";

const recordPath = (store: Store) => store.path("local", "worker.json");

export function announceWorker(store: Store, record: WorkerRecord): void {
  replaceFile(recordPath(store), JSON.stringify(record), { flush: false });
}

export function withdrawWorker(store: Store): void {
  rmSync(recordPath(store), { force: true });
}

/** The worker, if one is alive and ready for work. */
export function readyWorker(store: Store): WorkerRecord | undefined {
  const record = readUnflushedJson<WorkerRecord>(recordPath(store));
  return isSameProcess(record?.process, holderOf(store, workerLease)) ? record : undefined;
}
