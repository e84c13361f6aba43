// What `run`, `resume` and `status` print.
import type { ComparisonSummary, Sample } from "../evaluation/summary.ts";
import { findArtifact } from "../store/artifacts.ts";
import { currentState } from "../store/run-state.ts";
import type { Run } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { readyWorker } from "../workers/worker-record.ts";
import { table } from "./format.ts";
import { excerpt, printable } from "./printable.ts";
import { scoreRemarks, scoreTable } from "./score-table.ts";

export type RunReport = ReturnType<typeof reportOn>;

const samplesShown = 3;
const sampleLength = 160;

export function reportOn(store: Store, run: Run) {
  const { status, steps: states } = currentState(store, run);
  const steps = states.map((step) => ({ ...step, details: detailsOf(store, step.key) }));
  const comparisons = steps.flatMap(({ name, kind, details }) => {
    if (kind !== "compare" || !details) return [];
    const { scores, notRun, pairs, notes, samples } = details as unknown as ComparisonSummary;
    return [{ name, scores, notRun, pairs, notes, samples }];
  });
  const worker = readyWorker(store);
  return {
    run: run.id,
    experiment: run.experiment,
    parameters: run.parameters,
    status,
    steps,
    scores: comparisons.flatMap(({ name, scores }) => scores.map((score) => ({ ...score, comparison: name }))),
    comparisons: comparisons.map(({ scores: _, ...rest }) => rest),
    worker: worker ? { pid: worker.process.pid, address: worker.address, server: worker.server } : null,
  };
}

/** All of a finished step's summary but its line of text. */
function detailsOf(store: Store, key?: string): Record<string, unknown> | undefined {
  const artifact = key && findArtifact(store, key);
  if (!artifact) return undefined;
  const { text: _, ...details } = artifact.summary;
  return details;
}

export function headline({ run, status, steps }: RunReport): string {
  const finished = steps.filter((step) => step.status === "completed").length;
  if (status === "completed") return `${run} completed.`;
  // A run keeps its own copy of its files, so only `run` sees them mended.
  const next = status === "failed" ? " Mend the cause, then run it again." : ` Go on with: kunar resume ${run}`;
  const advice = status === "running" ? "" : next;
  const verb = {
    running: "is running",
    failed: "failed",
    paused: "is paused",
    cancelled: "was cancelled",
    interrupted: "was interrupted",
  };
  return `${run} ${verb[status]}, with ${finished} of ${steps.length} steps done.${advice}`;
}

export function failuresOf({ steps }: RunReport): string[] {
  return steps.flatMap(({ status, error }) => (status === "failed" ? [error!] : []));
}

/** Blocks of lines: each comparison's table, its notes and a few translations. */
export function comparisonBlocks({ scores, comparisons }: RunReport): string[][] {
  const blocks = comparisons.flatMap(({ name, notes, samples, ...rest }) => {
    const scored = { ...rest, scores: scores.filter(({ comparison }) => comparison === name) };
    return [
      [...(comparisons.length > 1 ? [`${name}:`] : []), ...scoreTable(scored)],
      [...scoreRemarks(scored), ...notes],
      ...samples.slice(0, samplesShown).map(sampleTable),
    ];
  });
  return blocks.map((lines) => lines.map(printable));
}

function sampleTable({ source, reference, translations }: Sample): string[] {
  const texts = [["source", source], ["reference", reference], ...Object.entries(translations)] as const;
  return table(texts.map(([name, text]) => [name, excerpt(text, sampleLength)]));
}

export function paragraphs(blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
