// A worker. It owns its compute processes and any local server, and none of them outlives it.
import { once, setMaxListeners } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { RunWatches } from "../activities/run-watch.ts";
import { endpointVariable, keyMark } from "../evaluation/baselines/access.ts";
import { UserError } from "../plan/errors.ts";
import { tryLease } from "../store/leases.ts";
import { thisProcess } from "../store/processes.ts";
import { unlessDiskIsFull } from "../store/room.ts";
import { workerLease } from "../store/run-state.ts";
import { Store } from "../store/store.ts";
import { removeAbandonedFolders } from "../store/temporary.ts";
import { clusterNameOf, taskQueueOf, withCredentials } from "./client.ts";
import { ComputePool } from "./compute-pool.ts";
import type { Settings } from "./config.ts";
import { OwnServer } from "./own-server.ts";
import type { Pollers } from "./pollers.ts";
import { stayPresent } from "./presence.ts";
import { announceWorker, controlLease, withdrawWorker } from "./worker-record.ts";

export interface WorkerOrder {
  home: string;
  settings: Settings;
  /** Given to the store's one background worker, which leaves when idle. Any other stays until it is stopped. */
  fingerprint?: string;
}

const heartbeatsPerSilence = 6;

/** Resolves once it is idle or `stop` is aborted, and every step has saved what it can. */
export async function runWorker(order: WorkerOrder, stop: AbortSignal, onReady: () => void): Promise<void> {
  const { settings, fingerprint } = order;
  const store = new Store(order.home);
  const lease = fingerprint ? tryLease(store, workerLease) : undefined;
  if (fingerprint && !lease) throw new UserError(`Another worker is using ${store.home}. End it with: kunar stop`);
  process.env[endpointVariable] = settings.languageModel?.endpoint ?? "";

  const ending = new AbortController();
  const leaving = AbortSignal.any([stop, ending.signal, ...(lease ? [lease.lost] : [])]);
  setMaxListeners(0, leaving);
  const cluster = clusterNameOf(store, settings);
  const pool = new ComputePool(settings);
  let server: OwnServer | undefined;
  let pollers: Pollers | undefined;
  let leave = () => {};
  try {
    // Temporal's libraries take as long to load as its server takes to start, so the server goes first.
    const starting = cluster ? undefined : OwnServer.start(store, settings);
    const loading = sleep(10).then(() => Promise.all([import("./pollers.ts"), import("./open-runs.ts")]));
    server = await starting;
    const [{ startPollers }, { closeInterruptedWorkflows, mendRuns }] = await loading;
    if (lease) pool.warmUp();
    await removeAbandonedFolders(store);

    const { namespace, queues } = settings;
    const name = cluster ?? { address: server!.current.address, namespace, taskQueue: taskQueueOf(store, settings) };
    const reach = withCredentials(name, settings);
    if (server) await closeInterruptedWorkflows(store, reach);
    const silenceMs = 1000 * settings.silenceSeconds;
    const heartbeatMs = silenceMs / heartbeatsPerSilence;
    const runs = new RunWatches(store, cluster);
    const resources = { store, withComputeProcess: pool.withProcess, silenceMs };
    pollers = await startPollers(reach, { ...name, queues }, resources, { runs, heartbeatMs, leaving });
    leave = stayPresent(store, settings, pool.capacity, cluster);

    const announce = () => {
      const own = server && { pid: server.current.pid, ui: server.current.ui };
      if (!fingerprint) return;
      announceWorker(store, { ...name, process: thisProcess(), fingerprint, keyMark: keyMark(), server: own });
    };
    const crew = cluster ? { cluster } : { worker: thisProcess() };
    const mend = () => mendRuns(store, runs, { server: reach, taskQueue: name.taskQueue, silenceMs, crew });
    announce();
    onReady();
    await Promise.race([
      pollers.running,
      leaving.aborted || once(leaving, "abort"),
      repeat(mend, 2 * heartbeatMs, leaving),
      ...(lease ? [untilIdle(store, () => pool.isBusy, runs, settings.idleSeconds, leaving)] : []),
      ...(server ? [server.keepAlive(leaving, () => unlessDiskIsFull(announce))] : []),
    ]);
  } finally {
    // First, so that a step that is given back does not come straight here again.
    pollers?.shutdown();
    ending.abort();
    if (lease?.isHeld()) withdrawWorker(store);
    await pool.close();
    // A server that is down would keep this waiting for ever.
    await Promise.race([pollers?.running.catch(() => {}), sleep(server ? 200 : 3000)]);
    await server?.stop();
    leave();
    // So that the next job, on another machine, need not wait for it to expire.
    lease?.release();
  }
}

/** A failure, as when the server is down, only waits for the next turn. */
async function repeat(task: () => Promise<void>, intervalMs: number, leaving: AbortSignal): Promise<void> {
  for (await sleep(intervalMs); !leaving.aborted; await sleep(intervalMs)) await task().catch(() => {});
}

/** Returns holding the control lease, so that no run can be given to a worker that is about to leave. */
async function untilIdle(store: Store, isBusy: () => boolean, runs: RunWatches, seconds: number, leaving: AbortSignal) {
  let busyAt = performance.now();
  while (!leaving.aborted) {
    await sleep(250);
    if (isBusy()) busyAt = performance.now();
    if (performance.now() - busyAt < seconds * 1000 || !existsSync(store.home)) continue;
    busyAt = performance.now();
    if (runs.underWay().length > 0) continue;
    let isIdle = false;
    unlessDiskIsFull(() => {
      const control = tryLease(store, controlLease);
      isIdle = control !== undefined && runs.underWay().length === 0;
      if (!isIdle) control?.release();
    });
    if (isIdle) return;
  }
}
