import { type Counts, describeCounts, formatCount, sumOf } from "../../datasets/counts.ts";
import type { CorpusShare, Funnel, Stage } from "../data/funnels.ts";
import { html } from "../markup.ts";
import { anchorOf, named, percent } from "./parts.ts";

const keys = (kind: string, counts: Counts) =>
  Object.entries(counts).map(
    ([name, rows]) => html`<span class="key ${kind}">${named(name)} ${formatCount(rows)}</span>`,
  );

function bar({ kept, heldOut, reasons }: Stage, whole: number) {
  const parts = Object.entries({ kept, held: sumOf(heldOut), dropped: sumOf(reasons) });
  let filled = 0;
  return html`<svg class="bar" aria-hidden="true">${parts.map(([kind, rows]) => {
    filled += rows;
    return html`<rect class="${kind}" x="${percent((filled - rows) / whole)}" width="${percent(rows / whole)}" height="100%"/>`;
  })}</svg>`;
}

const corpusTable = (shares: CorpusShare[]) =>
  html`<details><summary>By corpus</summary><table class="shares">
    <thead><tr><th>Corpus</th><th class="number">Kept</th><th>Dropped</th></tr></thead>
    <tbody>${shares.map(
      ({ corpus, kept, reasons }) => html`<tr><th>${named(corpus)}</th><td class="number">${formatCount(kept)}</td>
        <td>${describeCounts(reasons, Infinity) || "none"}</td></tr>`,
    )}</tbody></table></details>`;

function funnelCard(funnel: Funnel) {
  const whole = Math.max(1, ...funnel.map(({ kept, heldOut, reasons }) => kept + sumOf(heldOut) + sumOf(reasons)));
  return html`<ol class="card funnel" data-key="${funnel[0]!.step}">${funnel.map((stage, index) => {
    const branches = index > 0 && stage.after !== funnel[index - 1]!.step;
    return html`<li data-key="${stage.step}">
      <p class="stage"><a href="#${anchorOf(stage.step)}">${named(stage.label)}</a>
        ${stage.twins.length > 0 && html`<small>and ${named(stage.twins.join(", "))}</small>`}
        ${branches && html`<small>after ${named(stage.after!)}</small>`}<b>${formatCount(stage.kept)}</b></p>
      ${bar(stage, whole)}
      <p class="legend">${keys("held", stage.heldOut)}${keys("dropped", stage.reasons)}</p>
      ${stage.byCorpus.length > 0 && corpusTable(stage.byCorpus)}</li>`;
  })}</ol>`;
}

export const funnelsSection = (funnels: Funnel[], run: string) =>
  funnels.length > 0 &&
  html`<p class="lead">The rows that each step <span class="key kept">passed on</span>,
      <span class="key held">held out</span> and <span class="key dropped">dropped</span>. To read the dropped ones:
      <code>kunar inspect ${run}/STEP --dropped REASON</code></p>
    <div class="funnels">${funnels.toSorted((a, b) => b.length - a.length).map(funnelCard)}</div>`;
