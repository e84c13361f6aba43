// What `run`, `resume` and `status` print.
import type { ComparisonSummary, Sample } from "../../evaluation/summary.ts";
import { isTermKind } from "../../evaluation/terms/summary.ts";
import { readableArtifact } from "../../store/artifacts.ts";
import { currentState, type RunState, unfinishedStatuses } from "../../store/run-state.ts";
import type { Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { readyWorker } from "../../workers/worker-record.ts";
import { table } from "../format.ts";
import { excerpt, printable } from "../printable.ts";
import { scoreRemarks, scoreTable } from "../score-table.ts";
import { type TermCounts, termBlocks } from "../term-table.ts";

export type RunReport = ReturnType<typeof reportOn>;

const samplesShown = 3;
const sampleLength = 160;

export function reportOn(store: Store, run: Run) {
  const state = currentState(store, run);
  const steps = state.steps.map((step) => ({ ...step, details: detailsOf(store, step.key) }));
  const comparisons = steps.flatMap(({ name, kind, details }) => {
    if (kind !== "compare" || !details) return [];
    const { scores, notRun, pairs, notes, samples } = details as unknown as ComparisonSummary;
    return [{ name, scores, notRun, pairs, notes, samples }];
  });
  const terms = steps.flatMap(({ name, kind, details }) =>
    isTermKind(kind) && details ? [{ name, kind, ...details } as TermCounts] : [],
  );
  const worker = readyWorker(store);
  return {
    run: run.id,
    experiment: run.experiment,
    parameters: run.parameters,
    status: state.status,
    waitingFor: state.waitingFor,
    diskIsFull: state.diskIsFull,
    steps,
    scores: comparisons.flatMap(({ name, scores }) => scores.map((score) => ({ ...score, comparison: name }))),
    comparisons: comparisons.map(({ scores: _, ...rest }) => rest),
    terms,
    worker: worker ? { pid: worker.process.pid, address: worker.address, server: worker.server } : null,
  };
}

/** All of a finished step's summary but its line of text. Undefined if its manifest is gone or damaged. */
function detailsOf(store: Store, key?: string): Record<string, unknown> | undefined {
  const summary = key && readableArtifact(store, key)?.summary;
  if (!summary) return undefined;
  const { text: _, ...details } = summary;
  return details;
}

type Standing = Omit<RunState, "ended"> & { run: string };

export function headline({ run, status, steps, waitingFor, diskIsFull }: Standing): string {
  if (status === "completed") return `${run} completed.`;
  const finished = steps.filter((step) => step.status === "completed").length;
  const queues = `${waitingFor.join(" and ")} queue${waitingFor.length > 1 ? "s" : ""}`;
  let advice = ` Go on with: kunar resume ${run}`;
  if (status === "running") advice = diskIsFull ? " The disk is full. It goes on once there is room." : "";
  // `resume` sees mended files, but only `run` sees a mended experiment.
  if (status === "failed") advice = " Mend the cause, then run it again.";
  if (waitingFor.length > 0) advice = ` No worker serves its ${queues}. Start one with: kunar worker`;
  return `${run} ${unfinishedStatuses[status]}, with ${finished} of ${steps.length} steps done.${advice}`;
}

export function goneResults({ run, steps }: RunReport): string[] {
  const gone = steps.filter(({ status, details }) => status === "completed" && !details).map(({ label }) => label);
  if (gone.length === 0) return [];
  return [`The store no longer has the result of ${gone.join(", ")}. Run: kunar doctor, then kunar resume ${run}`];
}

export function failuresOf({ steps }: RunReport): string[] {
  return steps.flatMap(({ status, error }) => (status === "failed" ? [error!] : []));
}

/** Blocks of lines: each comparison's table, its notes and a few translations, and then the counts of terms. */
export function comparisonBlocks({ scores, comparisons, terms }: RunReport): string[][] {
  const blocks = comparisons.flatMap(({ name, notes, samples, ...rest }) => {
    const scored = { ...rest, scores: scores.filter(({ comparison }) => comparison === name) };
    return [
      [...(comparisons.length > 1 ? [`${name}:`] : []), ...scoreTable(scored)],
      [...scoreRemarks(scored), ...notes],
      ...samples.slice(0, samplesShown).map(sampleTable),
    ];
  });
  return [...blocks, ...terms.flatMap(termBlocks)].map((lines) => lines.map(printable));
}

function sampleTable({ source, reference, translations }: Sample): string[] {
  const texts = [["source", source], ["reference", reference], ...Object.entries(translations)] as const;
  return table(texts.map(([name, text]) => [name, excerpt(text, sampleLength)]));
}
