import { formatCount } from "../../datasets/counts.ts";
import type { Validation } from "../../model/early-stopping.ts";
import type { Curve } from "../data/curves.ts";
import { html } from "../markup.ts";
import { lineChart } from "./chart.ts";
import { named } from "./parts.ts";

const endings = { converged: "Converged", "step limit": "Reached its step limit", unfinished: "Unfinished" };

export const devLoss = ({ perplexity }: Validation) => Math.log(perplexity);

function curveCard({ step, parent, ending, validations, best }: Curve) {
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
      ${stillImproving && "Its last checkpoint was its best, so more updates may help."}</figcaption>
  </figure>`;
}

export const curvesSection = (curves: Curve[]) =>
  curves.length > 0 &&
  html`<p class="lead">Each training's scores on its own dev set, by update. Loss is in nats for each target piece, so
      it compares only between models with one vocabulary.</p>
    <div class="tiles">${curves.map(curveCard)}</div>`;
