// The report, under what the run is doing now.
import { formatCount } from "../../datasets/counts.ts";
import type { StepProgress } from "../../store/progress.ts";
import type { RunState, StepState } from "../../store/run-state.ts";
import type { Store } from "../../store/store.ts";
import { workflowIdOf } from "../../workers/client.ts";
import { readyWorker } from "../../workers/worker-record.ts";
import { redactText } from "../data/redact.ts";
import { duration } from "../format.ts";
import { html } from "../markup.ts";
import { shownSections } from "../page/document.ts";
import { anchorOf, named, percent } from "../page/parts.ts";
import { addressOf, type LivePage } from "./frame.ts";
import type { Snapshot } from "./snapshots.ts";

const stepsShown = 24;

export const progressBar = (share: number, tone: "kept" | "held" | "training") =>
  html`<svg class="bar progress" aria-hidden="true"><rect class="${tone}" width="${percent(Math.min(1, share))}" height="100%"/></svg>`;

/** To the run's workflow, or to all. Only while the store's own server is up, since no other's UI is known. */
export function temporalLink(store: Store, run?: string) {
  const worker = readyWorker(store);
  const ui = worker?.server?.ui;
  if (!ui?.startsWith("http://")) return false;
  const workflow = run === undefined ? "" : `/${encodeURIComponent(workflowIdOf(store, run))}`;
  const address = `${ui}/namespaces/${encodeURIComponent(worker!.namespace)}/workflows${workflow}`;
  return html`<a href="${address}" target="_blank" rel="noreferrer">Open in Temporal</a>`;
}

const remarksOn = ({ loss, tokensPerSecond, secondsLeft }: StepProgress) => [
  Number.isFinite(loss) && `loss ${loss!.toFixed(2)}`,
  Number.isFinite(tokensPerSecond) && `${formatCount(Math.round(tokensPerSecond!))} tokens/s`,
  Number.isFinite(secondsLeft) && `at most ${duration(secondsLeft!)} left`,
];

function stepUnderWay(store: Store, { name, label, status, error, progress, worker }: StepState) {
  const { done = 0, total, unit } = progress ?? {};
  const count = progress ? `${formatCount(done)}${total ? ` of ${formatCount(total)}` : ""} ${unit}` : status;
  const remarks = [
    ...(progress ? remarksOn(progress) : []),
    worker && `on ${worker.host}`,
    error && redactText(store, error),
  ];
  return html`<li data-key="${name}"><p class="stage"><a href="#${anchorOf(name)}">${named(label)}</a><b>${count}</b></p>
    ${progressBar(total ? done / total : 0, "held")}
    <p class="legend">${remarks.map((remark) => remark && html`<span>${remark}</span>`)}</p></li>`;
}

function nowSection(store: Store, { status, steps, waitingFor }: RunState) {
  if (status !== "running") return false;
  const underWay = steps.filter((step) => step.status === "running" || step.status === "retrying");
  return html`<ol class="card now">${underWay.slice(0, stepsShown).map((step) => stepUnderWay(store, step))}
    ${underWay.length > stepsShown && html`<li class="quiet">and ${underWay.length - stepsShown} more</li>`}
    ${underWay.length === 0 && html`<li class="quiet">No step is running.</li>`}</ol>
    ${waitingFor.map((queue) => html`<p class="note">The queue “${queue}” has work, but no worker.</p>`)}`;
}

export function runPage(store: Store, { data, page, record }: Snapshot, state: RunState): LivePage {
  const hasWorkflow = record.events.some((event) => event.type === "run-started" && event.worker);
  return {
    ...page,
    sections: [...shownSections([["now", "Now", nowSection(store, state)]]), ...page.sections],
    links: html`${hasWorkflow && temporalLink(store, data.run)}<a href="${addressOf("report", data.run)}">Save the report</a>`,
  };
}
