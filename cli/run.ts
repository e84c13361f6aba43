import { constants } from "node:os";
import { pinPlan, submitPlan } from "../activities/submission.ts";
import { currentState } from "../store/run-state.ts";
import { findRun, markLatest, type Run } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import type { Settings } from "../workers/config.ts";
import { startRun, stopEverything } from "../workers/control.ts";
import { followRun } from "./follow.ts";
import { type OutputOptions, printResult, report } from "./output.ts";
import { comparisonBlocks, failuresOf, headline, paragraphs, reportOn } from "./run-report.ts";
import { trackRun } from "./tracking.ts";
import { loadPlan, loadSettings } from "./user-modules.ts";

interface RunOptions extends OutputOptions {
  set?: string[];
  detach?: boolean;
  foreground?: boolean;
}

export async function runCommand(file: string, options: RunOptions): Promise<void> {
  const store = new Store();
  const settings = await loadSettings();
  const pinned = await pinPlan(store, await loadPlan(file, options.set), settings);
  for (const note of pinned.notes) report(note);
  const run = await submitPlan(store, pinned);
  await drive(store, run, settings, options);
}

export async function resumeCommand(reference: string | undefined, options: RunOptions): Promise<void> {
  const store = new Store();
  const run = findRun(store, reference);
  const settings = await loadSettings();
  await drive(store, markLatest(store, run), settings, options);
}

async function drive(store: Store, run: Run, settings: Settings, options: RunOptions): Promise<void> {
  const { detach = false, foreground = false } = options;
  const launch = { settings, foreground, report };
  await startRun(store, run, launch);

  const interruption = abortOnSignals();
  const endTracking = await trackRun(store, run, foreground);
  let told = new Set<string>();
  if (!detach) {
    const hasWorker = currentState(store, run).status === "running";
    if (hasWorker) report(`Running ${run.id}. Ctrl-C ${foreground ? "stops it" : "leaves it running"}.`);
    const revive = async () => {
      // It may have been cancelled or stopped since the log was last read.
      if (!currentState(store, run).ended) await startRun(store, run, { ...launch, anyWorker: true });
    };
    told = await followRun(store, run, revive, interruption);
    if (foreground && hasWorker) await stopEverything(store);
  }

  await endTracking();
  const result = reportOn(store, run);
  for (const failure of failuresOf(result)) if (!told.has(failure)) report(`kunar: ${failure}`);
  printResult(options, result, () => paragraphs([[headline(result)], ...comparisonBlocks(result)]));
  if (result.status === "running")
    report(`Follow it with "kunar resume ${run.id}"; end it with "kunar cancel ${run.id}".`);
  if (interruption.aborted) process.exitCode = 128 + constants.signals[interruption.reason as NodeJS.Signals];
  else if (result.status !== "completed" && result.status !== "running") process.exitCode = 1;
}

/** The same signal a second time ends the process at once. */
function abortOnSignals(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => controller.abort(signal));
  return controller.signal;
}
