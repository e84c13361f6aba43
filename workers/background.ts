// Starts and stops the store's worker. Callers hold the control lease.
import { UserError } from "../plan/errors.ts";
import { holderOf, leaseExpiryMs } from "../store/leases.ts";
import { type ProcessId, stateOf } from "../store/processes.ts";
import { workerLogPath } from "../store/run-log.ts";
import { workerLease } from "../store/run-state.ts";
import type { Store } from "../store/store.ts";
import { checkpointGraceMs } from "./compute-pool.ts";
import { becomesTrue, forkDetached } from "./detached.ts";
import { endOf, tieToThisProcess } from "./lifeline.ts";
import { sendSignal } from "./signals.ts";
import type { WorkerOrder } from "./worker.ts";
import type { WorkerAnswer } from "./worker-main.ts";
import { readyWorker, type WorkerRecord } from "./worker-record.ts";

/** A `tied` worker dies with this process. Any other stays until it is idle. */
export async function startWorker(store: Store, order: WorkerOrder, tied: boolean): Promise<WorkerRecord> {
  const child = forkDetached(new URL("worker-main.js", import.meta.url), [], workerLogPath(store));
  if (tied) tieToThisProcess(child);
  child.send(order);
  const { error } = await Promise.race<WorkerAnswer>([
    new Promise((resolve) => child.once("message", resolve)),
    endOf(child).then((how) => ({ error: `It ended with ${how}. See ${workerLogPath(store)}` })),
  ]);
  if (child.connected) child.disconnect();
  child.unref();
  const record = readyWorker(store);
  if (!record) throw new UserError(`The worker did not start. ${error ?? `See ${workerLogPath(store)}`}`);
  return record;
}

/** Lets running steps save a checkpoint, and waits until the worker is gone. Returns whether there was one. */
export async function stopWorker(store: Store): Promise<boolean> {
  const worker = holderOf(store, workerLease);
  if (!worker) return false;
  if (stateOf(worker) === "elsewhere") {
    if (await becomesTrue(() => holderOf(store, workerLease) === undefined, leaseExpiryMs)) return false;
    throw new UserError(`A worker on ${worker.host} is using ${store.home}. Run "kunar stop" there first.`);
  }
  await stopProcess(worker);
  return true;
}

/** For a worker on this machine. */
export async function stopProcess(worker: ProcessId): Promise<void> {
  const isGone = () => stateOf(worker) !== "alive";
  sendSignal(worker, "SIGTERM");
  // It may have been frozen.
  sendSignal(worker, "SIGCONT");
  if (!(await becomesTrue(isGone, checkpointGraceMs + 10_000))) sendSignal(worker, "SIGKILL");
  await becomesTrue(isGone, 10_000);
}
