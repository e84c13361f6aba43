import type { StepData } from "../data/steps.ts";
import { shorten } from "../format.ts";
import { html } from "../markup.ts";
import { layOutGraph, type Place } from "./graph-layout.ts";
import { anchorOf } from "./parts.ts";

const [boxHeight, rowHeight, letterWidth, longestName] = [38, 64, 6.7, 22];

const subjectOf = ({ label, kind }: StepData) => shorten(label.slice(kind.length).trim(), longestName);
const topOf = ({ row }: Place) => row * rowHeight + 8;

function lineBetween(upper: Place, lower: Place): string {
  const [from, to] = [topOf(upper) + boxHeight, topOf(lower)];
  const middle = (from + to) / 2;
  const onwards = lower.name === undefined ? `v${boxHeight}` : "";
  return `M${upper.x} ${from}C${upper.x} ${middle} ${lower.x} ${middle} ${lower.x} ${to}${onwards}`;
}

function box(step: StepData, place: Place) {
  const [top, subject] = [topOf(place), subjectOf(step)];
  return html`<a href="#${anchorOf(step.name)}" class="node ${step.status} kind-${step.kind}">
    <title>${step.label}: ${step.error ?? step.summary ?? step.status}</title>
    <rect x="${place.x - place.width / 2}" y="${top}" width="${place.width}" height="${boxHeight}" rx="7"/>
    ${subject !== "" && html`<text class="kind" x="${place.x}" y="${top + 15}">${step.kind}</text>`}
    <text x="${place.x}" y="${top + (subject ? 30 : 23)}">${subject || step.kind}</text></a>`;
}

export function planGraph(steps: StepData[]) {
  const widthOf = (step: StepData) => Math.ceil(Math.max(subjectOf(step).length, step.kind.length) * letterWidth) + 20;
  const { places, width, rows } = layOutGraph(steps.map((step) => ({ ...step, width: widthOf(step) })));
  const byName = new Map(steps.map((step) => [step.name, step]));
  const height = (rows - 1) * rowHeight + boxHeight + 16;
  const lines = places.flatMap((upper) => upper.below.map((lower) => lineBetween(upper, lower)));
  return html`<div class="card graph" tabindex="0">
    <svg width="${width}" height="${height}" role="group" aria-label="The plan as a graph">
      <path class="edges" d="${lines.join("")}"/>
      ${places.map((place) => place.name !== undefined && box(byName.get(place.name)!, place))}
    </svg></div>`;
}
