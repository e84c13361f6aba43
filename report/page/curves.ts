import { formatCount } from "../../datasets/counts.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { metricNames } from "../../evaluation/summary.ts";
import type { Validation } from "../../model/training/early-stopping.ts";
import type { Curve } from "../data/curves.ts";
import { formatScore } from "../format.ts";
import { html } from "../markup.ts";
import { lineChart, mostSeries, seriesKind } from "./chart.ts";
import { named } from "./parts.ts";

const endings = { converged: "Converged", "step limit": "Reached its step limit", unfinished: "Unfinished" };

export const devLoss = ({ perplexity }: Validation) => Math.log(perplexity);

function curveCard({ step, parent, denoising, ending, validations, best }: Curve) {
  const pointsOf = (value: (validation: Validation) => number) =>
    validations.map((validation) => [validation.update, value(validation)] as const);
  const last = validations.at(-1)!;
  const choice = ending === "unfinished" ? "Best so far" : "Chosen";
  const stillImproving = ending === "step limit" && best.update === last.update;
  return html`<figure class="card curve" data-key="${step}">
    <h3>${named(step)} ${parent !== undefined && html`<small>from ${named(parent)}</small>`}</h3>
    <p class="legend"><span class="key chosen">${choice}: update ${formatCount(best.update)}</span></p>
    <p class="legend"><span class="key dev">Dev chrF</span><b>${best.chrf.toFixed(1)}</b></p>
    ${lineChart({
      description: `Dev chrF of ${step} by update`,
      lines: [{ kind: "dev", points: pointsOf(({ chrf }) => chrf) }],
      marked: [best.update, best.chrf],
    })}
    <p class="legend"><span class="key dev">Dev loss</span><span class="key training">Training loss</span></p>
    ${lineChart({
      description: `Dev and training loss of ${step} by update`,
      lines: [
        { kind: "training", points: pointsOf(({ trainingLoss }) => trainingLoss) },
        { kind: "dev", points: pointsOf(devLoss) },
      ],
      marked: [best.update, devLoss(best)],
    })}
    <figcaption>${endings[ending]} at update ${formatCount(last.update)}.
      ${denoising && "Its scores are for restoring noisy text, not for translating."}
      ${stillImproving && "Its last checkpoint was its best, so more updates may help."}</figcaption>
  </figure>`;
}

const devScores = ["chrf", "bleu"] as const;

/** One chart for each score that all of them have. */
function togetherCards(curves: Curve[]) {
  const scores = devScores.filter((score) => curves.every(({ best }) => best[score] !== undefined));
  return scores.map((score) => {
    const title = `Dev ${metricNames[score]}`;
    const lines = curves.map(({ validations }, index) => ({
      kind: seriesKind(index),
      points: validations.map((validation) => [validation.update, validation[score]!] as const),
    }));
    const keys = curves.map(
      ({ step, best }, index) =>
        html`<span class="key ${seriesKind(index)}">${named(step)} <b>${formatScore(best[score]!)}</b></span>`,
    );
    return html`<figure class="card curve together" data-key="${curves[0]!.step} ${score}">
      <h3>${title} <small>of the trainings that share this dev set</small></h3>
      ${lineChart({ description: `${title} of ${curves.map(({ step }) => step).join(", ")} by update`, size: "medium", lines })}
      <p class="legend">${keys}</p>
      ${curves.some(({ parent }) => parent !== undefined) && html`<figcaption>A parent's updates are not counted.</figcaption>`}</figure>`;
  });
}

function together(curves: Curve[]) {
  const groups = [...groupBy(curves, ({ devSet }) => devSet).values()]
    .filter(({ length }) => length > 1)
    .flatMap((group) => [...groupBy(group, (curve) => Math.floor(group.indexOf(curve) / mostSeries)).values()]);
  return groups.length > 0 && html`<div class="halves">${groups.map(togetherCards)}</div>`;
}

export const curvesSection = (curves: Curve[]) =>
  curves.length > 0 &&
  html`<p class="lead">Each training's scores on its own dev set, by update. Loss is in nats for each target piece, so
      it compares only between models with one vocabulary.</p>
    ${together(curves)}
    <div class="tiles">${curves.map(curveCard)}</div>`;
