import { type MetricKey, metricKeys, metricNames, publishedMark, significanceLevel } from "../../evaluation/summary.ts";
import type { Result, SystemResult } from "../data/results.ts";
import { formatInterval, formatP, formatScore, signed } from "../format.ts";
import { html, type Markup } from "../markup.ts";
import { describeSpread, isBest, latexTable, markdownTable, signaturesOf } from "../score-tables.ts";
import { axisFor } from "./chart.ts";
import { intervalBar, named, notesOn, perResult } from "./parts.ts";

const pairsListed = 120;

export const metricHeaders = metricKeys.map(
  (metric) =>
    html`<th scope="col">${metricNames[metric]} ${metric === "ter" && html`<small>lower is better</small>`}</th>`,
);

function scoreCell(result: Result, scores: SystemResult, metric: MetricKey) {
  const axis = axisFor(
    result.systems.flatMap((system) => [system[metric], ...system.intervals[metric]]),
    10,
  );
  const interval = scores.intervals[metric];
  return html`<td class="score ${isBest(result, scores, metric) && "best"}">
    <b>${formatScore(scores[metric])}</b>${scores.seeds && html` <small class="spread">± ${formatScore(scores.seeds.spread[metric])}</small>`}
    <small class="range">${formatInterval(interval)}</small>
    ${intervalBar(scores[metric], interval, axis.shareOf)}</td>`;
}

function systemHeader({ system, seeds, lineage, published }: SystemResult) {
  return html`<th scope="row">${named(system)}
    ${lineage?.parent !== undefined && html`<small>from ${named(lineage.parent)}</small>`}
    ${published && html`<small>${publishedMark} may have seen the test set</small>`}
    ${lineage && lineage.models > 1 && html`<small>ensemble of ${lineage.models}</small>`}
    ${seeds && html`<small>mean of ${seeds.scores.length} seeds</small>`}</th>`;
}

const scoreTable = (result: Result) =>
  html`<div class="card"><table class="scores">
    <thead><tr><th scope="col">System</th>${metricHeaders}</tr></thead>
    <tbody>${result.systems.map(
      (scores) =>
        html`<tr>${systemHeader(scores)}${metricKeys.map((metric) => scoreCell(result, scores, metric))}</tr>`,
    )}${result.notRun.map(
      ({ system }) => html`<tr><th scope="row">${named(system)}</th>
        <td class="quiet" colspan="${metricKeys.length}">not run</td></tr>`,
    )}</tbody></table></div>`;

const pairTable = ({ pairs }: Result) =>
  pairs.length > 0 &&
  html`<details class="fold"><summary>Paired tests</summary>
    <p class="lead">A difference is significant if p is below ${significanceLevel}. The tests are two-sided, and not
      corrected for the number of pairs. ${pairs.length > pairsListed && `These are the first ${pairsListed} of ${pairs.length}.`}</p>
    <div class="card"><table class="scores"><thead><tr><th scope="col">Difference</th>${metricHeaders}</tr></thead>
    <tbody>${pairs.slice(0, pairsListed).map(
      ({
        first,
        second,
        difference,
        p,
      }) => html`<tr><th scope="row">${named(second)} <small>minus ${named(first)}</small></th>
        ${metricKeys.map((metric) => {
          const unclear = p[metric] >= significanceLevel;
          return html`<td class="${unclear && "quiet"}">${signed(difference[metric])}
            <small class="range">${formatP(p[metric])}${unclear && ", not significant"}</small></td>`;
        })}</tr>`,
    )}</tbody></table></div></details>`;

const toCopy = (title: string, source: Markup) =>
  html`<details class="fold"><summary>${title}</summary>
    <div class="card source"><button type="button" class="copy" hidden>Copy ${title}</button><pre>${source}</pre></div></details>`;

export const resultsSection = (results: Result[]) =>
  perResult(results, (result) => [
    scoreTable(result),
    html`<p class="caption">Ranges are 95% intervals, drawn on one scale in each column. ${describeSpread(result)}</p>`,
    notesOn(result),
    pairTable(result),
    toCopy("Markdown", markdownTable(result)),
    toCopy("LaTeX", latexTable(result)),
    html`<details class="fold"><summary>Signatures</summary>
      <div class="card source"><pre>${signaturesOf(result).join("\n")}</pre></div></details>`,
  ]);
