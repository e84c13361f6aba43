// The counts of `contrast` and `terminology`, for the terminal.
import { formatCount } from "../datasets/counts.ts";
import { groupBy } from "../datasets/group-by.ts";
import { significanceLevel } from "../evaluation/summary.ts";
import {
  describeCases,
  formatMean,
  formatShare,
  legends,
  type Measure,
  type TermKind,
  type TermSummary,
  type TermTest,
} from "../evaluation/terms/summary.ts";
import { formatP } from "../report/format.ts";
import { table } from "./format.ts";
import { MOST_NAMED_PAIRS, manyPairs } from "./score-table.ts";

export type TermCounts = Omit<TermSummary, "text"> & { name: string; kind: TermKind };

function cell(count: number | undefined, { of }: Measure): string {
  if (count === undefined || of === 0) return "-";
  return of === undefined ? formatMean(count) : `${formatMean(count)} ${`(${formatShare(count, of)})`.padStart(6)}`;
}

function termTable({ measures, scores, notRun }: TermCounts): string[] {
  const totals = measures.map(({ of, inReferences }) => formatCount(of ?? inReferences!));
  const rows = [
    ["System", ...measures.map(({ title }) => title)],
    ["", ...measures.map(({ of }, index) => `${of === undefined ? "references:" : "of"} ${totals[index]}`)],
    ...scores.map(({ system, members, counts }) => [
      members > 1 ? `${system} (${members} seeds)` : system,
      ...measures.map((measure) => cell(counts[measure.name], measure)),
    ]),
    ...notRun.map(({ system }) => [system, ...measures.map((_, index) => (index === 0 ? "not run" : ""))]),
  ];
  return table(
    rows,
    measures.map((_, index) => index + 1),
  );
}

function significanceRemarks({ measures, pairs }: TermCounts): string[] {
  return [...groupBy(pairs, ({ measure }) => measure)].map(([name, tests]) => {
    const { title } = measures.find((measure) => measure.name === name)!;
    const clear = tests.filter(({ p }) => p < significanceLevel);
    const doubtful = tests.filter(({ p }) => p >= significanceLevel);
    const listOf = (own: TermTest[]) =>
      own.map(({ first, second, p }) => `${first} and ${second} (${formatP(p)})`).join("; ");
    if (clear.length === 0) return `${title}: no difference is significant.`;
    if (Math.min(clear.length, doubtful.length) > MOST_NAMED_PAIRS) {
      return manyPairs(`${title}: ${clear.length} of ${tests.length} differences are significant`);
    }
    // The shorter list says the same.
    return clear.length <= doubtful.length + 1
      ? `${title}: the difference is significant ${doubtful.length > 0 ? "only " : ""}between ${listOf(clear)}.`
      : `${title}: every difference is significant${doubtful.length > 0 ? `, except between ${listOf(doubtful)}` : ""}.`;
  });
}

export const termBlocks = (result: TermCounts): string[][] => [
  [`${result.name} on ${result.testSet.name}: ${describeCases(result)}`, ...termTable(result)],
  [
    legends[result.kind],
    ...significanceRemarks(result),
    ...result.notRun.map(({ system, reason }) => `${system} was not run: ${reason}`),
    ...result.notes,
  ],
];
