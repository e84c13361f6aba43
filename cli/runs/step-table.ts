// How a run's steps read on a terminal.
import { formatCount } from "../../datasets/counts.ts";
import { duration } from "../../report/format.ts";
import type { StepProgress } from "../../store/progress.ts";
import type { StepState } from "../../store/run-state.ts";
import { table } from "../format.ts";

const count = (value: number) => formatCount(Math.round(value));

export function describeProgress({ done, total, unit, loss, tokensPerSecond, secondsLeft }: StepProgress): string {
  // A training's total is only its limit: it may stop sooner.
  const bound = unit === "updates" ? "at most " : "";
  return [
    `${count(done)}${total === undefined ? "" : `/${count(total)}`} ${unit}`,
    Number.isFinite(loss) && `loss ${loss!.toFixed(2)}`,
    Number.isFinite(tokensPerSecond) && `${count(tokensPerSecond!)} tokens/s`,
    Number.isFinite(secondsLeft) && `${bound}${duration(secondsLeft!)} left`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function stateWord({ status, cached }: StepState): string {
  return status === "completed" ? (cached ? "cached" : "done") : status;
}

export function stepDetail(step: StepState): string {
  if (step.status === "running") return step.progress ? describeProgress(step.progress) : "";
  if (step.status === "retrying") return step.error ?? "";
  if (step.status !== "completed") return "";
  if (step.cached || !step.started) return step.summary ?? "";
  return `${step.summary} (${duration((Date.parse(step.ended!) - Date.parse(step.started)) / 1000)})`;
}

export function stepTable(steps: StepState[]): string[] {
  return table(steps.map((step) => [step.label, stateWord(step).padEnd("running".length), stepDetail(step)]));
}
