// A comparison's scores for the terminal.
import {
  type ComparisonSummary,
  type MetricKey,
  metricKeys,
  metricNames,
  type PairedTest,
  rowNameOf,
  type SystemScores,
  significanceLevel,
} from "../evaluation/summary.ts";
import { table } from "./format.ts";

type Scored = Pick<ComparisonSummary, "scores" | "notRun" | "pairs">;

/** A longer list cannot be read in a line. */
export const MOST_NAMED_PAIRS = 12;

export const manyPairs = (count: string) => `${count}. kunar report and --json have every pair.`;

export const formatInterval = ([low, high]: [number, number], digits = 1) =>
  `[${low.toFixed(digits)}, ${high.toFixed(digits)}]`;

function cell(scores: SystemScores, key: MetricKey): string {
  const spread = scores.seeds ? ` ±${scores.seeds.spread[key].toFixed(1)}` : "";
  return `${scores[key].toFixed(1).padStart(5)}${spread} ${formatInterval(scores.intervals[key])}`;
}

export function scoreTable({ scores, notRun }: Scored): string[] {
  return table([
    ["System", "Test set", ...metricKeys.map((key) => metricNames[key].padStart(5))],
    ...scores.map((own) => [rowNameOf(own), own.testSet, ...metricKeys.map((key) => cell(own, key))]),
    ...notRun.map(({ system, testSet }) => [system, testSet, "not run", "", ""]),
  ]);
}

/** How to read the table, which differences in it may be chance, and why a system was not run. */
export function scoreRemarks({ scores, notRun, pairs }: Scored): string[] {
  const spread = scores.some(({ seeds }) => seeds) ? ", ± is the standard deviation over seeds" : "";
  return [
    ...(scores.length > 0 ? [`Brackets are 95% intervals${spread}, and a lower TER is better.`] : []),
    ...significanceRemarks(pairs),
    ...new Set(notRun.map(({ system, reason }) => `${system} was not run: ${reason}`)),
  ];
}

function significanceRemarks(pairs: PairedTest[]): string[] {
  const namesTestSets = pairs.some(({ testSet }) => testSet !== pairs[0]!.testSet);
  const pairsByMetrics = new Map<string, string[]>();
  for (const { testSet, first, second, p } of pairs) {
    const doubtful = metricKeys.filter((key) => p[key] >= significanceLevel).map((key) => metricNames[key]);
    if (doubtful.length === 0) continue;
    const metrics = doubtful.length === metricKeys.length ? "any metric" : doubtful.join(" or ");
    const pair = `${first} and ${second}${namesTestSets ? ` on ${testSet}` : ""}`;
    pairsByMetrics.set(metrics, [...(pairsByMetrics.get(metrics) ?? []), pair]);
  }
  if (pairs.length > 0 && pairsByMetrics.size === 0)
    return [`Every difference is significant (p < ${significanceLevel}).`];
  const unclear = [...pairsByMetrics.values()].flat().length;
  if (unclear > MOST_NAMED_PAIRS)
    return [manyPairs(`In ${unclear} of ${pairs.length} pairs, some metric shows no significant difference`)];
  return [...pairsByMetrics].map(([metrics, named]) => `No significant difference in ${metrics}: ${named.join("; ")}.`);
}
