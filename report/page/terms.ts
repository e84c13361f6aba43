import { formatCount } from "../../datasets/counts.ts";
import { significanceLevel } from "../../evaluation/summary.ts";
import {
  describeCases,
  formatMean,
  formatShare,
  legends,
  type Measure,
  type TermScores,
} from "../../evaluation/terms/summary.ts";
import type { TermResult } from "../data/terms.ts";
import { formatP } from "../format.ts";
import { type Content, html } from "../markup.ts";
import { intervalBar, named, notesOn } from "./parts.ts";

const testsListed = 120;

const tableOf = (headers: Content[], rows: Content[]) =>
  html`<div class="card wide"><table class="counts">
    <thead><tr>${headers.map((header) => html`<th scope="col">${header}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${row}</tr>`)}</tbody></table></div>`;

const measureHeader = ({ title, of, inReferences }: Measure) =>
  html`${named(title)} <small>${of === undefined ? `references: ${formatCount(inReferences!)}` : `of ${formatCount(of)}`}</small>`;

function countCell({ counts, intervals }: TermScores, { name, of }: Measure) {
  const count = counts[name];
  if (count === undefined || of === 0) return html`<td class="quiet">–</td>`;
  const share =
    of !== undefined &&
    html`<small class="range">${formatShare(count, of)}</small>${intervalBar((100 * count) / of, intervals[name]!, (value) => value / 100)}`;
  return html`<td class="score"><b>${formatMean(count)}</b>${share}</td>`;
}

const countTable = ({ measures, scores, notRun }: TermResult) =>
  tableOf(
    ["System", ...measures.map(measureHeader)],
    [
      ...scores.map((own) => [
        html`<th scope="row">${named(own.system)} ${own.members > 1 && html`<small>mean of ${own.members} seeds</small>`}</th>`,
        measures.map((measure) => countCell(own, measure)),
      ]),
      ...notRun.map(
        ({ system, reason }) => html`<th scope="row">${named(system)}</th>
          <td class="quiet" colspan="${Math.max(1, measures.length)}">not run: ${reason}</td>`,
      ),
    ],
  );

function testTable({ measures, pairs }: TermResult) {
  const rows = pairs.slice(0, testsListed).map(({ first, second, measure, difference, p }) => {
    const unclear = p >= significanceLevel;
    return html`<th scope="row">${named(second)} <small>minus ${named(first)}</small></th>
      <td>${measures.find(({ name }) => name === measure)!.title}</td>
      <td class="${unclear && "quiet"}">${difference < 0 ? "−" : "+"}${formatMean(Math.abs(difference))}
        <small class="range">${formatP(p)}${unclear && ", not significant"}</small></td>`;
  });
  const cut = pairs.length > testsListed && `: the first ${testsListed} of ${pairs.length}`;
  return html`<details class="fold"><summary>Paired tests${cut}</summary>${tableOf(["Systems", "Count", "Difference"], rows)}</details>`;
}

function termTable({ commonest, scores, terms, measures }: TermResult) {
  const hasTraining = commonest.some(({ trainingPairs }) => trainingPairs !== undefined);
  const headers = [
    "Term",
    ...(hasTraining ? ["Training pairs"] : []),
    "In test rows",
    ...scores.map(({ system }) => html`${named(system)} <small>${measures[0]!.title.toLowerCase()}</small>`),
  ];
  const rows = commonest.map(({ term, counterpart, cases, trainingPairs, hits }) => [
    html`<th scope="row">${named(term)} <small>${named(counterpart)}</small></th>`,
    hasTraining && html`<td>${formatCount(trainingPairs!)}</td>`,
    html`<td>${formatCount(cases)}</td>`,
    scores.map(({ system }) => html`<td>${formatMean(hits.find((own) => own.system === system)!.count)}</td>`),
  ]);
  const cut = terms > commonest.length && `: the commonest ${commonest.length} of ${formatCount(terms)}`;
  return html`<details class="fold"><summary>By term${cut}</summary>${tableOf(headers, rows)}</details>`;
}

export const termsSection = (results: TermResult[]) =>
  results.length > 0 &&
  results.map(
    (result) => html`<div class="result" data-key="${result.step}">
      <h3>${named(result.testSet.name)} (${named(result.label)}) <small>${describeCases(result)}</small></h3>
      ${countTable(result)}
      <p class="caption">${legends[result.kind]} Bars are 95% intervals, on a scale from none to all.</p>
      ${notesOn(result)}
      ${result.pairs.length > 0 && testTable(result)}
      ${result.commonest.length > 0 && termTable(result)}</div>`,
  );
