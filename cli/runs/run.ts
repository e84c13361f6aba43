import { existsSync } from "node:fs";
import { constants } from "node:os";
import { pinMendedFiles, pinPlan, submitPlan } from "../../activities/submission/submission.ts";
import { currentState } from "../../store/run-state.ts";
import { findRun, markLatest, type Run, readPlan } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import type { Settings } from "../../workers/config.ts";
import { startRun, stopWorkers } from "../../workers/control.ts";
import { estimatePlan } from "../estimate.ts";
import { paragraphs } from "../format.ts";
import { type OutputOptions, printResult, report } from "../output.ts";
import { loadPlan, loadSettings } from "../user-modules.ts";
import { trackRun } from "./background-tracking.ts";
import { followRun } from "./follow.ts";
import { comparisonBlocks, failuresOf, headline, reportOn } from "./run-report.ts";

interface RunOptions extends OutputOptions {
  set?: string[];
  detach?: boolean;
  foreground?: boolean;
}

export async function runCommand(file: string, options: RunOptions): Promise<void> {
  const store = new Store();
  const settings = await loadSettings();
  const pinned = await pinPlan(store, await loadPlan(file, options.set), settings);
  for (const note of [...pinned.notes, ...estimatePlan(store, pinned, settings).warnings]) report(note);
  const run = await submitPlan(store, pinned);
  await drive(store, run, settings, options);
}

export async function resumeCommand(reference: string | undefined, options: RunOptions): Promise<void> {
  const store = new Store();
  const run = findRun(store, reference);
  const settings = await loadSettings();
  await drive(store, await mended(store, run), settings, options);
}

/** A run keeps its own copy of its files, so one that failed becomes a new run if they have been mended since. */
async function mended(store: Store, run: Run): Promise<Run> {
  const failed = currentState(store, run).steps.flatMap(({ name, status }) => (status === "failed" ? name : []));
  if (failed.length === 0 || !run.folder || !existsSync(run.folder)) return markLatest(store, run);
  const here = process.cwd();
  process.chdir(run.folder);
  try {
    const pinned = await pinMendedFiles(store, readPlan(store, run.id), failed);
    for (const note of pinned.notes) report(note);
    const next = await submitPlan(store, pinned);
    if (next.id !== run.id) report(`The files of ${run.id} have changed. It goes on as ${next.id}.`);
    return next;
  } finally {
    process.chdir(here);
  }
}

async function drive(store: Store, run: Run, settings: Settings, options: RunOptions): Promise<void> {
  const { detach = false, foreground = false } = options;
  const launch = { settings, foreground, report };
  await startRun(store, run, launch);

  const interruption = abortOnSignals(foreground);
  const endTracking = await trackRun(store, run, foreground);
  let told = new Set<string>();
  if (!detach) {
    const hasWorker = !currentState(store, run).ended;
    if (hasWorker) report(`Running ${run.id}. Ctrl-C ${foreground ? "stops it" : "leaves it running"}.`);
    const revive = async () => {
      // It may have been cancelled or stopped since the log was last read.
      if (!currentState(store, run).ended) await startRun(store, run, { ...launch, anyWorker: true });
    };
    told = await followRun(store, run, settings.queues.length > 0 ? revive : undefined, interruption);
    if (foreground && hasWorker) await stopWorkers(store, "background");
  }

  await endTracking();
  const result = reportOn(store, run);
  for (const failure of failuresOf(result)) if (!told.has(failure)) report(`kunar: ${failure}`);
  printResult(options, result, () => paragraphs([[headline(result)], ...comparisonBlocks(result)]));
  const isOpen = result.status === "running" || (detach && !currentState(store, run).ended);
  if (isOpen) report(`Follow it with "kunar resume ${run.id}"; end it with "kunar cancel ${run.id}".`);
  if (interruption.aborted) process.exitCode = 128 + constants.signals[interruption.reason as NodeJS.Signals];
  else if (result.status !== "completed" && !isOpen) process.exitCode = 1;
}

/** A second Ctrl-C ends the process at once. A second SIGTERM does not: a batch system may send several. */
function abortOnSignals(foreground: boolean): AbortSignal {
  const controller = new AbortController();
  process.once("SIGINT", () => controller.abort("SIGINT"));
  for (const signal of foreground ? ["SIGTERM", "SIGHUP"] : ["SIGTERM"])
    process.on(signal, () => controller.abort(signal));
  return controller.signal;
}
