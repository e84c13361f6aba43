import { countOf, formatCount } from "../../datasets/counts.ts";
import type { StepData } from "../data/steps.ts";
import { duration } from "../format.ts";
import { html } from "../markup.ts";
import { anchorOf, definitions, named } from "./parts.ts";
import { planGraph } from "./plan-graph.ts";

const digest = (value?: string) => value !== undefined && html`<code>${value.slice(0, 12)}</code>`;

function timeOf({ status, work }: StepData): string {
  if (status !== "completed") return work ? `${status}, ${duration(work.seconds)}` : status;
  return work ? duration(work.seconds) : "cached";
}

const outcomeOf = ({ error, summary, progress }: StepData) =>
  error ?? summary ?? (progress && `${formatCount(progress.done)} ${progress.unit} so far`);

function stepEntry(step: StepData, run: string) {
  const { work, files, fileCount } = step;
  return html`<details class="step ${step.status}" id="${anchorOf(step.name)}">
    <summary><b>${named(step.label)}</b><span class="outcome">${outcomeOf(step)}</span>
      <span class="time">${timeOf(step)}</span></summary>
    ${definitions([
      ["name", named(step.name)],
      ["step version", step.version],
      ["key", digest(step.key)],
      ["output digest", digest(step.digest)],
      ["computed by", work !== undefined && work.run !== run && named(work.run)],
      ["ran on", step.hardware ?? (work && `${work.device}, ${countOf(work.threads, "thread")}`)],
      ["failed attempts", work?.failedAttempts || undefined],
      ["needs", step.needs.join(", ") || undefined],
    ])}
    ${Object.keys(step.options).length > 0 && html`<h4>Options</h4>${definitions(Object.entries(step.options))}`}
    ${
      fileCount > 0 &&
      html`<h4>Files${fileCount > files.length && ` (${files.length} of ${fileCount})`}</h4>
        ${definitions(files.map((file) => [file.name, digest(file.digest)]))}`
    }
  </details>`;
}

export const planSection = (steps: StepData[]) =>
  html`<p class="lead">Work flows downwards. A line that a longer path implies is left out, and a dashed step is not
    done. Choose a step to see its options.</p>${planGraph(steps)}`;

export const stepsSection = (steps: StepData[], run: string) =>
  html`<div class="card steps">${steps.map((step) => stepEntry(step, run))}</div>`;
