// The workers that serve a store, on any machine. Each keeps one file fresh, so no server is needed to list them.
import { rmSync, statSync } from "node:fs";
import { type StepKind, stepKinds } from "../plan/kinds.ts";
import { digestOf } from "./digest.ts";
import { namesIn, readUnflushedJson, replaceFile, unlessMissing } from "./disk.ts";
import { leaseExpiryMs } from "./leases.ts";
import { type ProcessId, stateOf, thisProcess } from "./processes.ts";
import type { Store } from "./store.ts";

export const queues = ["data", "models"] as const;

export type Queue = (typeof queues)[number];

export const queueOf = (kind: StepKind): Queue => (stepKinds[kind].tensors ? "models" : "data");

/** Where on a Temporal cluster a store's work is handed out. */
export interface ClusterName {
  address: string;
  namespace: string;
  taskQueue: string;
}

export interface WorkerPresence {
  process: ProcessId;
  /** Absent if it has a local server of its own. */
  cluster?: ClusterName;
  queues: Queue[];
  cores: number;
  devices: string[];
  threads?: number;
  /** What no step is using or waiting for. */
  free: { cores: number; cards: number };
}

const pathOf = (store: Store, process: ProcessId) => store.path("workers", `${digestOf(process).slice(0, 16)}.json`);

export function showPresence(store: Store, presence: WorkerPresence): void {
  replaceFile(pathOf(store, presence.process), JSON.stringify(presence), { flush: false });
}

export function removePresence(store: Store, process = thisProcess()): void {
  rmSync(pathOf(store, process), { force: true });
}

export function knownWorkers(store: Store): (WorkerPresence & { alive: boolean })[] {
  return namesIn(store.path("workers")).flatMap((name) => {
    const path = store.path("workers", name);
    const presence = name.endsWith(".json") ? readUnflushedJson<WorkerPresence>(path) : undefined;
    if (!presence) return [];
    const state = stateOf(presence.process);
    const isFresh = Date.now() - (unlessMissing(() => statSync(path).mtimeMs) ?? 0) < leaseExpiryMs;
    return [{ ...presence, alive: state === "alive" || (state === "elsewhere" && isFresh) }];
  });
}

export function liveWorkers(store: Store): WorkerPresence[] {
  return knownWorkers(store).filter(({ alive }) => alive);
}

/** Addresses are not compared: machines may know one server by different names. */
export function isSameCluster(a: ClusterName | undefined, b: ClusterName | undefined): boolean {
  return a !== undefined && a.namespace === b?.namespace && a.taskQueue === b.taskQueue;
}

export function workersOn(store: Store, cluster: ClusterName): WorkerPresence[] {
  return liveWorkers(store).filter((worker) => isSameCluster(worker.cluster, cluster));
}
