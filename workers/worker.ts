// The store's worker. It owns the local server and the compute processes, and none of them outlives it.
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { createActivities, heartbeatMs } from "../activities/activities.ts";
import { keyMark } from "../evaluation/baselines/access.ts";
import { UserError } from "../plan/errors.ts";
import { tryLease } from "../store/leases.ts";
import { thisProcess } from "../store/processes.ts";
import { workerLease } from "../store/run-state.ts";
import { Store } from "../store/store.ts";
import { removeAbandonedFolders } from "../store/temporary.ts";
import { temporalProgram } from "../toolchain/temporal.ts";
import { type Cluster, unreachable } from "./client.ts";
import { ComputePool } from "./compute-pool.ts";
import type { Settings } from "./config.ts";
import { type LocalServer, startLocalServer } from "./local-server.ts";
import { closeInterruptedWorkflows, hasOpenRuns } from "./open-runs.ts";
import { announceWorker, controlLease, withdrawWorker } from "./worker-record.ts";
import { workflowBundle } from "./workflow-bundle.ts";

export interface WorkerOrder {
  home: string;
  settings: Settings;
  fingerprint: string;
}

/** Resolves once it is idle or `stop` is aborted, and every step has saved what it can. */
export async function runWorker(order: WorkerOrder, stop: AbortSignal, onReady: () => void): Promise<void> {
  const { settings, fingerprint } = order;
  const store = new Store(order.home);
  // Never released: it ends with this process, and so with the server.
  const lease = tryLease(store, workerLease);
  if (!lease) throw new UserError(`Another worker is using ${store.home}. End it with: kunar stop`);
  Runtime.install({ logger: new DefaultLogger("WARN"), shutdownSignals: [] });

  let [server, bundle] = await Promise.all([
    settings.address === undefined ? startOwnServer(store, settings) : undefined,
    workflowBundle(store),
    removeAbandonedFolders(store),
  ]);
  const cluster = { address: server?.address ?? settings.address!, namespace: settings.namespace };
  const taskQueue = settings.taskQueue ?? `kunar-${store.id}`;
  if (server) await closeInterruptedWorkflows(store, cluster);

  const pool = new ComputePool(settings);
  const worker = await Worker.create({
    connection: await NativeConnection.connect({ address: cluster.address }).catch(() => {
      throw unreachable(cluster.address);
    }),
    namespace: cluster.namespace,
    taskQueue,
    workflowBundle: bundle,
    activities: createActivities({ store, withComputeProcess: pool.withProcess }),
    // Activities wait for cores in the pool, where a short step need not queue behind waiting trainings.
    maxConcurrentActivityTaskExecutions: 1000,
    maxHeartbeatThrottleInterval: heartbeatMs,
  });
  const polling = worker.run();
  const ending = new AbortController();
  const stopped = AbortSignal.any([stop, lease.lost, ending.signal]);

  function announce(): void {
    const own = server && { pid: server.pid, ui: server.ui };
    announceWorker(store, {
      ...cluster,
      process: thisProcess(),
      fingerprint,
      keyMark: keyMark(),
      taskQueue,
      server: own,
    });
  }

  async function keepServerAlive(dying: LocalServer): Promise<void> {
    const how = await dying.ended;
    if (stopped.aborted) return;
    console.error(`The Temporal server ended with ${how}. Starting it again.`);
    server = await dying.restart();
    if (!stopped.aborted) announce();
    return keepServerAlive(server);
  }

  try {
    announce();
    onReady();
    await Promise.race([
      polling,
      stopped.aborted || once(stopped, "abort"),
      untilIdle(store, cluster, worker, settings.idleSeconds, stopped),
      ...(server ? [keepServerAlive(server)] : []),
    ]);
  } finally {
    ending.abort();
    if (!lease.lost.aborted) withdrawWorker(store);
    if (worker.getState() === "RUNNING") worker.shutdown();
    await pool.close();
    // A server that is down would keep this waiting for ever.
    await Promise.race([polling.catch(() => {}), sleep(2000)]);
    await server?.stop();
  }
}

async function startOwnServer(store: Store, { temporal, namespace }: Settings): Promise<LocalServer> {
  mkdirSync(store.path("local"), { recursive: true });
  return startLocalServer({ program: await temporalProgram({ temporal }), folder: store.path("local"), namespace });
}

/** Returns holding the control lease, so that no run can be given to a worker that is about to leave. */
async function untilIdle(store: Store, cluster: Cluster, worker: Worker, idleSeconds: number, stopped: AbortSignal) {
  let busyAt = performance.now();
  while (!stopped.aborted) {
    await sleep(250);
    if (worker.getStatus().numInFlightActivities > 0) busyAt = performance.now();
    if (performance.now() - busyAt < idleSeconds * 1000 || !existsSync(store.home)) continue;
    const control = tryLease(store, controlLease);
    if (control && !(await hasOpenRuns(store, cluster).catch(() => true))) return;
    control?.release();
    busyAt = performance.now();
  }
}
