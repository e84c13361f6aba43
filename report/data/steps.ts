import { dependenciesOf, type StoredFile } from "../../plan/plan.ts";
import { type LoggedEvent, readLog } from "../../store/run-log.ts";
import type { StepState } from "../../store/run-state.ts";
import { listRuns } from "../../store/runs.ts";
import type { RunRecord } from "./record.ts";
import { describeSettings, redactText } from "./redact.ts";

interface Work {
  /** The run that did it, which for a cached step may be an earlier one. */
  run: string;
  seconds: number;
  failedAttempts: number;
  device: string;
  threads: number;
}

export interface StepData extends Omit<StepState, "cached" | "artifact" | "started" | "ended" | "pid"> {
  needs: string[];
  options: Record<string, string>;
  /** That of its kind, when it was computed. */
  version?: number;
  digest?: string;
  hardware?: string;
  files: StoredFile[];
  fileCount: number;
  work?: Work;
}

const filesListed = 12;

export function gatherSteps(record: RunRecord): StepData[] {
  const { store, run, plan, events, states, artifacts } = record;
  const ownWork = workByStep(run.id, events);
  const earlierWork = findEarlierWork(record, ownWork);
  return plan.steps.map((step) => {
    const { name, label, kind, status, key, summary, error, progress, artifact: digest } = states.get(step.name)!;
    const artifact = artifacts.get(name);
    const { files = [] } = step;
    return {
      name,
      label,
      kind,
      status,
      key,
      summary: summary && redactText(store, summary),
      error: error && redactText(store, error),
      progress,
      needs: dependenciesOf(step),
      options: describeSettings(store, step.options),
      version: artifact?.recipe.version,
      digest: digest ?? undefined,
      hardware: artifact?.summary.hardware as string | undefined,
      files: files.slice(0, filesListed),
      fileCount: files.length,
      work: ownWork.get(name) ?? earlierWork.get(key),
    };
  });
}

/** The time between one start of the run and the next is not counted. */
function workByStep(run: string, events: LoggedEvent[]): Map<string, Work> {
  const works = new Map<string, Work>();
  const lastHeard = new Map<string, number>();
  for (const event of events) {
    if (event.type === "run-started") lastHeard.clear();
    if (!("step" in event)) continue;
    const time = Date.parse(event.time);
    if (event.type === "attempt-started") {
      const { device, threads } = event;
      works.set(event.step, { run, seconds: 0, failedAttempts: 0, ...works.get(event.step), device, threads });
    } else if (!lastHeard.has(event.step)) continue;
    const work = works.get(event.step)!;
    work.seconds += (time - (lastHeard.get(event.step) ?? time)) / 1000;
    if (event.type === "attempt-failed" && event.cause !== "stopped") work.failedAttempts++;
    lastHeard.set(event.step, time);
  }
  return works;
}

/** By key, for the steps that this run found in the store. */
function findEarlierWork({ store, run: { id }, artifacts }: RunRecord, ownWork: Map<string, Work>) {
  const wanted = new Set([...artifacts].flatMap(([name, { key }]) => (ownWork.has(name) ? [] : [key])));
  const found = new Map<string | undefined, Work | undefined>();
  for (const run of listRuns(store)) {
    if (wanted.size === 0 || run.id === id) continue;
    const events = readLog(store, run.id);
    const works = workByStep(run.id, events);
    for (const event of events) {
      if (event.type !== "step-finished" || event.cached || !wanted.delete(event.key)) continue;
      found.set(event.key, works.get(event.step));
    }
  }
  return found;
}
