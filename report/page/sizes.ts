// Score against training size, for the comparisons that ask for it.
import { formatCount } from "../../datasets/counts.ts";
import { metricNames } from "../../evaluation/summary.ts";
import type { Result } from "../data/results.ts";
import { formatScore } from "../format.ts";
import { html } from "../markup.ts";
import { lineChart, seriesKind } from "./chart.ts";
import { named, perResult } from "./parts.ts";

function sizeCard({ systems, bySize = [] }: Result, metric: "bleu" | "chrf") {
  const scoresOf = (name: string) => systems.find(({ system }) => system === name)!;
  const chart = lineChart({
    description: `${metricNames[metric]} by the number of training pairs`,
    size: "medium",
    lines: bySize.map(({ points }, index) => ({
      kind: seriesKind(index),
      points: points.map(({ system, pairs }) => [pairs, scoresOf(system)[metric]] as const),
      intervals: points.map(({ system }) => scoresOf(system).intervals[metric]),
    })),
  });
  const legends = bySize.map(
    ({ name, points }, index) => html`<p class="legend">
      ${name !== "" && html`<b class="key ${seriesKind(index)}">${named(name)}</b>`}${points.map(
        ({ system, pairs }) =>
          html`<span>${named(system)}, ${formatCount(pairs)} pairs: <b>${formatScore(scoresOf(system)[metric])}</b></span>`,
      )}</p>`,
  );
  return html`<figure class="card curve"><h4>${metricNames[metric]}</h4>${chart}${legends}</figure>`;
}

export function sizesSection(results: Result[]) {
  const asked = results.filter(({ bySize }) => bySize?.length);
  return (
    asked.length > 0 &&
    html`<p class="lead">Test scores with their 95% intervals, by the pairs that each model trained on in its own corpus.
      A parent's pairs and those in <code>mix</code> are not counted.</p>
      ${perResult(asked, (result) => html`<div class="halves">${sizeCard(result, "bleu")}${sizeCard(result, "chrf")}</div>`)}`
  );
}
