// What commands do to runs: start, pause, cancel, stop.
import { keyMark } from "../evaluation/baselines/access.ts";
import { UserError } from "../plan/errors.ts";
import { digestOf } from "../store/digest.ts";
import { holderOf, withLease } from "../store/leases.ts";
import { isSameProcess, stateOf } from "../store/processes.ts";
import { unlessDiskIsFull } from "../store/room.ts";
import { appendToLog, lastStartOf, readLog, runStarted } from "../store/run-log.ts";
import { currentState, eventsSinceLastStart, runsUnderWay, workerLease } from "../store/run-state.ts";
import type { Run } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type ClusterName, liveWorkers, workersOn } from "../store/workers.ts";
import { cacheFolder, type Report } from "../toolchain/cache.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { temporalProgram } from "../toolchain/temporal.ts";
import { startWorker, stopProcess, stopWorker } from "./background.ts";
import { clusterNameOf, withClient, withCredentials, workflowIdOf } from "./client.ts";
import { checkpointGraceMs } from "./compute-pool.ts";
import type { Settings } from "./config.ts";
import { becomesTrue } from "./detached.ts";
import { codeFingerprint } from "./fingerprint.ts";
import { controlLease, readyWorker } from "./worker-record.ts";
import { NotAccepted, startWorkflow, surveyWork } from "./workflow-start.ts";

export interface Launch {
  settings: Settings;
  /** The worker dies with this process. */
  foreground: boolean;
  /** Accept a worker with other code or settings, rather than replace it. */
  anyWorker?: boolean;
  report: Report;
}

/** Makes sure that a run is finished or under way. A new workflow takes up whatever the store lacks. */
export async function startRun(store: Store, run: Run, launch: Launch): Promise<void> {
  const { settings, foreground, report } = launch;
  const isRunning = (each = run) => currentState(store, each).status === "running";
  const { cached, steps } = surveyWork(store, run.id);
  if (steps.length === 0) {
    if (isRunning()) return;
    return appendToLog(store, run.id, runStarted(), ...cached, { type: "run-ended", status: "completed" });
  }

  // The worker would install these too, but here the user sees it happen.
  if (settings.address === undefined) await temporalProgram({ temporal: settings.temporal, report });
  if (settings.queues.includes("models") && steps.some(({ queue }) => queue === "models")) {
    await torchEnvironment({ ...settings, threads: settings.cores, report });
  }

  const cluster = clusterNameOf(store, settings);
  await withLease(store, controlLease, async () => {
    const wantsWorker = !cluster || needsBackgroundWorker(store, settings, cluster);
    // Watching a run must not disturb it, whatever has changed since it started.
    if (isRunning() && (!wantsWorker || (readyWorker(store) && !foreground))) return;
    const underWay = runsUnderWay(store);
    const fingerprint = digestOf([codeFingerprint(), settings, cacheFolder(), process.env.CUDA_VISIBLE_DEVICES]);
    const isNew = wantsWorker && !keepsWorker(store, fingerprint, underWay, launch);
    if (isNew) await stopWorker(store);
    const displaced = underWay.filter((each) => each.id !== run.id && !currentState(store, each).ended);
    const toStart = [...displaced, run].filter((each) => !isRunning(each));
    if (isNew) {
      const starting = startWorker(store, { home: store.home, settings, fingerprint }, foreground);
      await Promise.all([starting, import("@temporalio/client")]);
    }

    const worker = readyWorker(store);
    const name = cluster ?? worker;
    if (!name) throw new UserError(`The worker has gone. Go on with: kunar resume ${run.id}`);
    const crew = cluster ? { cluster } : { worker: worker!.process };
    const server = withCredentials(name, settings);
    const destination = { server, taskQueue: name.taskQueue, silenceMs: 1000 * settings.silenceSeconds, crew };
    for (const { id } of toStart) {
      await startWorkflow(store, id, destination).catch((error) => {
        if (error instanceof NotAccepted) appendToLog(store, id, { type: "run-ended", status: "interrupted" });
        throw error;
      });
    }
  });
}

/** Not where `kunar worker` already has this machine's cores, nor where another machine has the store's one. */
function needsBackgroundWorker(store: Store, { queues }: Settings, cluster: ClusterName): boolean {
  const background = holderOf(store, workerLease);
  const stands = workersOn(store, cluster).some(
    ({ process }) => (stateOf(process) === "alive") !== isSameProcess(process, background),
  );
  return queues.length > 0 && !stands;
}

function keepsWorker(store: Store, fingerprint: string, underWay: Run[], launch: Launch): boolean {
  const { settings, foreground, anyWorker, report } = launch;
  const existing = readyWorker(store);
  if (!existing || stateOf(existing.process) !== "alive") return false;
  // A terminal that lacks the key must not take it from a worker that has it.
  const hasKey = !settings.languageModel || !keyMark() || keyMark() === existing.keyMark;
  if (anyWorker || (existing.fingerprint === fingerprint && hasKey && !foreground)) return true;
  const names = underWay.map(({ id }) => id).join(", ");
  if (names && foreground) throw new UserError(`A worker is already running ${names}. First run: kunar stop`);
  if (names) report(`Kunar or its settings changed. ${names} will go on from a checkpoint, on a new worker.`);
  return false;
}

const clusterOfRun = (store: Store, run: Run) => lastStartOf(store, run.id)?.cluster;

/** Returns once its steps have saved what they can. Workers see the request in the log, so no server is needed. */
export async function haltRun(store: Store, run: Run, status: "paused" | "cancelled", settings?: Settings) {
  const state = () => currentState(store, run);
  let isTemporalTold = false;
  await withLease(store, controlLease, async () => {
    const { status: before, ended } = state();
    if (ended) return;
    appendToLog(store, run.id, { type: "stop-requested", status });
    const name = clusterOfRun(store, run) ?? (before === "running" ? readyWorker(store) : undefined);
    if (!name) return;
    isTemporalTold = await withClient(withCredentials(name, settings), ({ workflow }) =>
      workflow.getHandle(workflowIdOf(store, run.id)).cancel(),
    ).then(Boolean, () => false);
  });
  const isOver = () => state().status !== "running";
  const hasStopped = () => !state().steps.some((step) => step.status === "running");
  await becomesTrue(hasStopped, checkpointGraceMs + 10_000);
  // The workflow should have the last word, but a server in trouble is not waited for.
  if (isTemporalTold) await becomesTrue(isOver, 3000);

  const last = eventsSinceLastStart(readLog(store, run.id)).findLast(({ type }) => type === "run-ended");
  const outcome = last?.type === "run-ended" ? last.status : undefined;
  if (outcome !== status && outcome !== "completed") appendToLog(store, run.id, { type: "run-ended", status });
}

/**
 * Ends this machine's workers, or only the background one, and any local server. Returns the runs that are left with no
 * worker, or undefined if nothing was running.
 */
export async function stopWorkers(store: Store, which: "all" | "background"): Promise<Run[] | undefined> {
  const here = () => liveWorkers(store).filter(({ process }) => which === "all" && stateOf(process) === "alive");
  // Checked before the lease is taken, which would create the store.
  if (!holderOf(store, workerLease) && !holderOf(store, controlLease) && here().length === 0) return undefined;
  return withLease(store, controlLease, async () => {
    const background = holderOf(store, workerLease);
    const joined = here().filter(({ process }) => !isSameProcess(process, background));
    const stopsBackground = background && (stateOf(background) === "alive" || (which === "all" && joined.length === 0));
    const doomed = [...joined.map(({ process }) => process), ...(stopsBackground ? [background] : [])];
    const runs = runsUnderWay(store).filter((run) => {
      const cluster = clusterOfRun(store, run);
      const crew = cluster ? workersOn(store, cluster).map(({ process }) => process) : [background];
      return crew.every((worker) => doomed.some((other) => isSameProcess(other, worker)));
    });
    // Logged first, so that a command that is watching one of them does not take this for a crash.
    for (const { id } of runs) {
      unlessDiskIsFull(() => appendToLog(store, id, { type: "run-ended", status: "interrupted" }));
    }
    const [wasRunning] = await Promise.all([
      stopsBackground && stopWorker(store),
      ...joined.map(({ process }) => stopProcess(process)),
    ]);
    return wasRunning || joined.length > 0 ? runs : undefined;
  });
}
