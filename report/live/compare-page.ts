// Two runs side by side. Steps, systems and trainings are paired by name.
import { type MetricKey, metricKeys } from "../../evaluation/summary.ts";
import type { Validation } from "../../model/training/early-stopping.ts";
import type { Curve } from "../data/curves.ts";
import { type Both, type Differences, eachOf } from "../data/differences.ts";
import type { RunData } from "../data/gather.ts";
import type { Result, SystemResult } from "../data/results.ts";
import { formatInterval, formatScore, signed } from "../format.ts";
import { type Content, html, joined, type Markup } from "../markup.ts";
import { lineChart } from "../page/chart.ts";
import { devLoss } from "../page/curves.ts";
import { shownSections } from "../page/document.ts";
import { definitions, moment, named } from "../page/parts.ts";
import { metricHeaders } from "../page/results.ts";
import { describeTestSet, signaturesOf } from "../score-tables.ts";
import { addressOf, type LivePage } from "./frame.ts";

type Either<Value> = Both<Value | undefined>;

const sides = ["first", "second"] as const;

const inColour = (side: number, content: Content) => html`<span class="key ${sides[side]}">${content}</span>`;

function pairedBy<Item>(lists: Both<Item[]>, keyOf: (item: Item) => string): [string, Either<Item>][] {
  const maps = eachOf(lists, (items) => new Map(items.map((item) => [keyOf(item), item])));
  return [...new Set(lists.flat().map(keyOf))].map((key) => [key, eachOf(maps, (map) => map.get(key))]);
}

function optionsSection(names: Both<string>, { groups, alone }: Differences) {
  const hasOwnSteps = alone.flat().length > 0;
  if (groups.length === 0 && !hasOwnSteps) return html`<p class="lead">No parameter, option or file differs.</p>`;
  const row = (name: string, values: Content[]) =>
    html`<tr><th scope="row">${named(name)}</th>${values.map((value) => html`<td>${value}</td>`)}</tr>`;
  const group = (title: string, rows: Content) =>
    html`<tbody><tr><th scope="rowgroup" colspan="3">${named(title)}</th></tr>${rows}</tbody>`;
  const shown = (value?: string) => (value === undefined ? html`<span class="quiet">not set</span>` : named(value));
  const listed = (labels: string[]) =>
    labels.length > 0 ? joined(labels.map(named), ", ") : html`<span class="quiet">none</span>`;
  return html`<p class="lead">Only what differs: parameters, and the options, inputs and files of steps with one name.</p>
    <div class="card"><table class="differences">
      <thead><tr><td></td>${names.map((name, side) => html`<th scope="col">${inColour(side, named(name))}</th>`)}</tr></thead>
      ${groups.map(({ title, differences }) =>
        group(
          title,
          differences.map(({ name, values }) => row(name, values.map(shown))),
        ),
      )}
      ${hasOwnSteps && group("plan", row("steps of its own", alone.map(listed)))}</table></div>`;
}

/** Why a difference between the scores would mean nothing. */
function obstacleTo([first, second]: Either<Result>): string | undefined {
  if (!first || !second || first.systems.length === 0 || second.systems.length === 0) return undefined;
  if (first.rowsDigest !== second.rowsDigest) return "The two runs were scored on different sentences";
  return signaturesOf(first).join() === signaturesOf(second).join()
    ? undefined
    : "The two runs were scored in different ways";
}

function scoreCell(scores: Either<SystemResult>, metric: MetricKey, comparable: boolean) {
  const [first, second] = scores;
  const value = (own: SystemResult | undefined) =>
    own ? html`${formatScore(own[metric])} <small class="range">${formatInterval(own.intervals[metric])}</small>` : "–";
  let change: Markup | undefined;
  if (first && second && comparable) {
    const gap = second[metric] - first[metric];
    const [[lowA, highA], [lowB, highB]] = [first.intervals[metric], second.intervals[metric]];
    const tone = lowB <= highA && lowA <= highB ? "quiet" : gap > 0 === (metric !== "ter") ? "better" : "worse";
    change = html`<span class="${tone}">${gap === 0 ? "same" : signed(gap)}</span>`;
  }
  return html`<td>${scores.map((own, side) => inColour(side, value(own)))}${change}</td>`;
}

function scoresSection(runs: Both<RunData>) {
  const pairs = pairedBy(
    eachOf(runs, ({ results }) => results),
    ({ comparison, testSet }) => `${comparison} ${testSet.name}`,
  );
  if (pairs.length === 0) return html`<p class="lead">Neither run has scores.</p>`;
  const tables = pairs.map(([key, results]) => {
    const [result, obstacle] = [(results[0] ?? results[1])!, obstacleTo(results)];
    const rows = pairedBy(
      eachOf(results, (own) => own?.systems ?? []),
      ({ system }) => system,
    );
    return html`<div class="result" data-key="${key}">
      <h3>${named(result.title)} <small>${!obstacle && describeTestSet(result)}</small></h3>
      ${obstacle && html`<p class="note">${obstacle}, so their scores cannot be set against each other.</p>`}
      <div class="card"><table class="scores paired"><thead><tr><th scope="col">System</th>${metricHeaders}</tr></thead>
      <tbody>${rows.map(
        ([system, scores]) => html`<tr><th scope="row">${named(system)}</th>
          ${metricKeys.map((metric) => scoreCell(scores, metric, !obstacle))}</tr>`,
      )}</tbody></table></div></div>`;
  });
  return html`<p class="lead">A change is in colour only where the 95% intervals do not meet. That is stricter than a
    paired test, which needs both systems in one comparison.</p>${tables}`;
}

function curveCard(step: string, curves: Either<Curve>) {
  const chart = (title: string, value: (validation: Validation) => number, digits: number) => {
    const lines = curves.map((curve, side) => ({
      kind: sides[side]!,
      points: curve?.validations.map((validation) => [validation.update, value(validation)] as const) ?? [],
    }));
    const bests = curves.map((curve, side) => curve && inColour(side, value(curve.best).toFixed(digits)));
    return html`<p class="legend"><span>${title}</span>${bests}</p>
      ${lineChart({ description: `${title} of ${step} by update, in both runs`, lines })}`;
  };
  return html`<figure class="card curve" data-key="${step}"><h3>${named(step)}</h3>
    ${chart("Dev chrF", ({ chrf }) => chrf, 1)}${chart("Dev loss", devLoss, 2)}</figure>`;
}

function curvesSection(runs: Both<RunData>) {
  const pairs = pairedBy(
    eachOf(runs, ({ curves }) => curves),
    ({ step }) => step,
  );
  return (
    pairs.length > 0 &&
    html`<p class="lead">Each training's scores on its own dev set, by update, with those of its best checkpoint. Loss
      compares only between models with one vocabulary.</p>
      <div class="tiles">${pairs.map(([step, curves]) => curveCard(step, curves))}</div>`
  );
}

export function comparePage(runs: Both<RunData>, differences: Differences): LivePage {
  const names = eachOf(runs, ({ run }) => run);
  const card = ({ run, status, updated }: RunData, side: number) =>
    html`<div class="card"><h3><a href="${addressOf("run", run)}">${inColour(side, named(run))}</a></h3>
      ${definitions([
        ["status", status],
        ["as of", moment(updated)],
      ])}</div>`;
  return {
    title: `${names.join(" and ")} · Kunar`,
    header: html`<p class="eyebrow">Two runs</p><h1>${named(names[0])} <span class="quiet">and</span> ${named(names[1])}</h1>
      <div class="versus">${runs.map(card)}</div>`,
    sections: shownSections([
      ["options", "Options", optionsSection(names, differences)],
      ["scores", "Scores", scoresSection(runs)],
      ["training", "Training", curvesSection(runs)],
    ]),
  };
}
