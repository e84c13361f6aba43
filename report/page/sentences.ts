import { countOf, formatCount } from "../../datasets/counts.ts";
import { digestOf } from "../../store/digest.ts";
import type { Result } from "../data/results.ts";
import type { Histogram, Sentence } from "../data/sentences.ts";
import { formatScore } from "../format.ts";
import { html } from "../markup.ts";
import { named, percent, perResult, sentence } from "./parts.ts";

function histogram({ system, counts }: Histogram, tallest: number) {
  const [band, floor] = [100 / counts.length, 78];
  return html`<figure class="card"><h4>${named(system)}</h4>
    <svg class="histogram" role="img" aria-label="Sentences of ${system} in each tenth of BLEU: ${counts.join(", ")}">
    ${counts.map((count, index) => {
      const height = Math.ceil((62 * count) / tallest);
      const label = count.toLocaleString("en-US", { notation: "compact" });
      return html`<rect x="${index * band + 0.6}%" width="${band - 1.2}%" y="${floor - height}" height="${height}" rx="1.5"/>
        ${count > 0 && html`<text x="${(index + 0.5) * band}%" y="${floor - height - 4}" text-anchor="middle">${label}</text>`}`;
    })}
    <line class="grid" x2="100%" y1="${floor}" y2="${floor}"/>
    <text y="94">0</text><text x="50%" y="94" text-anchor="middle">BLEU 50</text><text x="100%" y="94" text-anchor="end">100</text>
    </svg></figure>`;
}

export const histogramsSection = (results: Result[]) =>
  perResult(results, ({ histograms }) => {
    const tallest = Math.max(1, ...histograms.flatMap(({ counts }) => counts));
    return html`<p class="lead">How many sentences reach each score.</p>
      <div class="tiles">${histograms.map((one) => histogram(one, tallest))}</div>`;
  });

function sentenceCard({ row, source, reference, translations }: Sentence, { testSet, systems }: Result) {
  const scores = translations.map(({ bleu }) => bleu);
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const inOrder = systems.flatMap(({ system }) => translations.filter((one) => one.system === system));
  return html`<li class="card" data-row="${row}" data-highest="${-Math.round(most)}" data-lowest="${Math.round(most)}"
      data-apart="${Math.round(least - most)}">
    <div class="given"><div><h4>Source <small>row ${formatCount(row + 1)}</small></h4>${sentence(source, testSet.sourceLanguage)}</div>
      <div><h4>Reference</h4>${sentence(reference, testSet.targetLanguage)}</div></div>
    <div class="translations">${inOrder.map(
      ({ system, translation, bleu }) => html`<div><h4>${named(system)} <small>BLEU ${formatScore(bleu)}
        <svg class="meter" aria-hidden="true"><rect width="${percent(bleu / 100)}" height="100%"/></svg></small></h4>
        ${sentence(translation, testSet.targetLanguage)}</div>`,
    )}</div></li>`;
}

function sentenceList(result: Result) {
  const { sentences, systems } = result;
  const isSample = sentences.length < (systems[0]?.rows ?? 0);
  return html`<div class="sentences" data-digest="${digestOf(sentences).slice(0, 12)}">
    <p class="lead">${countOf(sentences.length, "sentence")}${isSample && ", taken at even distances through the test set"}.
      ${systems.some(({ seeds }) => seeds) && "A system with several seeds shows its first."}</p>
    <div class="controls" hidden>
      <input type="search" placeholder="Search these sentences" aria-label="Search these sentences" dir="auto">
      <select aria-label="Order"><option value="row">In test order</option><option value="highest">Highest BLEU first</option>
        <option value="lowest">Lowest BLEU first</option><option value="apart">Systems furthest apart</option></select>
    </div>
    <ol>${sentences.map((one) => sentenceCard(one, result))}</ol>
    <p class="more"><button type="button" hidden>Show more</button> <output class="quiet"></output></p></div>`;
}

export const sentencesSection = (results: Result[]) => perResult(results, sentenceList);
