// What commands do to runs: start, cancel, stop.
import { keyMark } from "../evaluation/baselines/access.ts";
import { UserError } from "../plan/errors.ts";
import { stepKinds } from "../plan/kinds.ts";
import { dependenciesOf } from "../plan/plan.ts";
import { digestOf } from "../store/digest.ts";
import { holderOf, withLease } from "../store/leases.ts";
import { stateOf } from "../store/processes.ts";
import { stepResolver } from "../store/resolve.ts";
import { appendToLog, runStarted, stepFinished } from "../store/run-log.ts";
import { currentState, runsUnderWay, workerLease } from "../store/run-state.ts";
import { type Run, readPlan } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { cacheFolder, type Report } from "../toolchain/cache.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { temporalProgram } from "../toolchain/temporal.ts";
import type { ExperimentInput, GraphStep } from "../workflows/experiment.ts";
import { becomesTrue, startWorker, stopWorker } from "./background.ts";
import { withClient, workflowIdOf } from "./client.ts";
import type { Settings } from "./config.ts";
import { codeFingerprint } from "./fingerprint.ts";
import { controlLease, readyWorker, type WorkerRecord } from "./worker-record.ts";

export interface Launch {
  settings: Settings;
  /** The worker dies with this process. */
  foreground: boolean;
  /** Accept a worker with other code or settings, rather than replace it. */
  anyWorker?: boolean;
  report: Report;
}

function surveyWork(store: Store, run: Run) {
  const plan = readPlan(store, run.id);
  const resolve = stepResolver(store, plan);
  const cached = plan.steps.flatMap(({ name }) => {
    const { artifact } = resolve(name);
    return artifact ? [stepFinished(name, artifact, true)] : [];
  });
  const isToDo = (name: string) => !resolve(name).artifact;
  const steps = plan.steps
    .filter(({ name }) => isToDo(name))
    .map((step): GraphStep => {
      const { name, label, kind } = step;
      return { name, label, kind, needs: dependenciesOf(step).filter(isToDo) };
    });
  return { cached, steps };
}

/** Makes sure that a run is finished or under way. A new workflow takes up whatever the store lacks. */
export async function startRun(store: Store, run: Run, launch: Launch): Promise<void> {
  const { settings, report } = launch;
  const isRunning = () => currentState(store, run).status === "running";
  const { cached, steps } = surveyWork(store, run);
  if (steps.length === 0) {
    if (isRunning()) return;
    return appendToLog(store, run.id, runStarted(), ...cached, { type: "run-ended", status: "completed" });
  }

  // The worker would install these too, but here the user sees it happen.
  if (settings.address === undefined) await temporalProgram({ temporal: settings.temporal, report });
  if (steps.some(({ kind }) => stepKinds[kind].tensors)) {
    await torchEnvironment({ ...settings, threads: settings.cores, report });
  }

  await withLease(store, controlLease, async () => {
    // Watching a run must not disturb it, whatever has changed since it started.
    if (isRunning() && readyWorker(store) && !launch.foreground) return;
    const displaced = runsUnderWay(store);
    const worker = await provideWorker(store, displaced, launch);
    for (const each of [...displaced.filter(({ id }) => id !== run.id), run]) {
      const { status } = currentState(store, each);
      if (status === "interrupted" || (each === run && status !== "running")) await startWorkflow(store, each, worker);
    }
  });
}

async function provideWorker(store: Store, underWay: Run[], launch: Launch): Promise<WorkerRecord> {
  const { settings, foreground, anyWorker, report } = launch;
  const fingerprint = digestOf([codeFingerprint(), settings, cacheFolder(), process.env.CUDA_VISIBLE_DEVICES]);
  const existing = readyWorker(store);
  if (existing && stateOf(existing.process) === "alive") {
    // A terminal that lacks the key must not take it from a worker that has it.
    const hasKey = !settings.languageModel || !keyMark() || keyMark() === existing.keyMark;
    if (anyWorker || (existing.fingerprint === fingerprint && hasKey && !foreground)) return existing;
    const names = underWay.map(({ id }) => id).join(", ");
    if (names && foreground) throw new UserError(`A worker is already running ${names}. First run: kunar stop`);
    if (names) report(`Kunar or its settings changed. ${names} will go on from a checkpoint, on a new worker.`);
  }
  await stopWorker(store);
  return startWorker(store, { home: store.home, settings, fingerprint }, foreground);
}

async function startWorkflow(store: Store, run: Run, worker: WorkerRecord): Promise<void> {
  const { cached, steps } = surveyWork(store, run);
  const input: ExperimentInput = { run: run.id, steps };
  await withClient(worker, async ({ workflow }) => {
    appendToLog(store, run.id, runStarted(worker.process), ...cached);
    await workflow
      .start("experiment", {
        args: [input],
        taskQueue: worker.taskQueue,
        workflowId: workflowIdOf(store, run.id),
        workflowIdConflictPolicy: "TERMINATE_EXISTING",
        staticSummary: run.id,
      })
      .catch((error: Error) => {
        appendToLog(store, run.id, { type: "run-ended", status: "interrupted" });
        const reason = error.cause instanceof Error ? error.cause.message : error.message;
        throw new UserError(`Temporal at ${worker.address} did not accept ${run.id}: ${reason}`);
      });
  });
}

/** Returns once its steps have saved what they can. */
export async function cancelRun(store: Store, run: Run): Promise<void> {
  const state = () => currentState(store, run);
  await withLease(store, controlLease, async () => {
    const worker = readyWorker(store);
    if (worker && state().status === "running") {
      await withClient(worker, ({ workflow }) => workflow.getHandle(workflowIdOf(store, run.id)).cancel());
    }
  });
  await becomesTrue(() => state().status !== "running", Infinity);
  if (state().status === "interrupted") appendToLog(store, run.id, { type: "run-ended", status: "cancelled" });
}

/** Ends the worker and its server. Returns the runs that this interrupted, or undefined if nothing was running. */
export async function stopEverything(store: Store): Promise<Run[] | undefined> {
  // Checked before the lease is taken, which would create the store.
  if (!holderOf(store, workerLease) && !holderOf(store, controlLease)) return undefined;
  return withLease(store, controlLease, async () => {
    const runs = runsUnderWay(store);
    // Logged first, so that a command that is watching one of them does not take this for a crash.
    for (const { id } of runs) appendToLog(store, id, { type: "run-ended", status: "interrupted" });
    return (await stopWorker(store)) ? runs : undefined;
  });
}
