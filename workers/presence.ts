// Keeps this worker shown in the store, and lets other workers have the steps that would wait here.

import { existsSync } from "node:fs";
import { isSameProcess, thisProcess } from "../store/processes.ts";
import { keepReserve, unlessDiskIsFull } from "../store/room.ts";
import type { Store } from "../store/store.ts";
import { type ClusterName, knownWorkers, removePresence, showPresence, workersOn } from "../store/workers.ts";
import type { Capacity } from "./capacity.ts";
import type { Settings } from "./config.ts";

const tickMs = 250;
const renewalMs = 3000;

/** Returns the function that ends it. */
export function stayPresent(store: Store, settings: Settings, capacity: Capacity, cluster?: ClusterName): () => void {
  for (const { alive, process } of knownWorkers(store)) if (!alive) removePresence(store, process);
  const { queues, cores, devices, threads } = settings;
  let shown = { free: "", at: 0 };

  function tick(): void {
    if (!existsSync(store.home)) return;
    const { free } = capacity;
    if (JSON.stringify(free) !== shown.free || Date.now() - shown.at >= renewalMs) {
      shown = { free: JSON.stringify(free), at: Date.now() };
      keepReserve(store);
      const presence = { process: thisProcess(), cluster, queues, cores, devices, threads, free };
      unlessDiskIsFull(() => showPresence(store, presence));
    }
    if (!cluster || !capacity.hasWaiters) return;
    for (const other of workersOn(store, cluster)) {
      if (!isSameProcess(other.process, thisProcess())) capacity.giveBackFor(other);
    }
  }

  tick();
  const timer = setInterval(tick, cluster ? tickMs : renewalMs);
  return () => {
    clearInterval(timer);
    removePresence(store);
  };
}
