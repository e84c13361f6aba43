// A system's scores or counts of terms, under the names that they have in MLflow.
import { type ComparisonSummary, metricKeys } from "../../evaluation/summary.ts";
import type { TermKind, TermSummary } from "../../evaluation/terms/summary.ts";
import type { Artifact } from "../../store/artifacts.ts";

/** On one test set. A value that is no finite number is not sent. */
interface Result {
  testSet: string;
  values: [name: string, value: number | undefined][];
  texts: [name: string, text: string | undefined][];
}

const withInterval = (name: string, value?: number, interval?: [number, number]): Result["values"] => [
  [name, value],
  [`${name}_low`, interval?.[0]],
  [`${name}_high`, interval?.[1]],
];

export function resultsOf(kind: "compare" | TermKind, summary: Artifact["summary"], system: string): Result[] {
  const isOwn = (score: { system: string }) => score.system === system;
  if (kind === "compare") {
    return (summary as ComparisonSummary).scores.filter(isOwn).map((score) => ({
      testSet: score.testSet,
      values: metricKeys.flatMap((metric): Result["values"] => [
        ...withInterval(metric, score[metric], score.intervals?.[metric]),
        [`${metric}_spread`, score.seeds?.spread[metric]],
      ]),
      texts: metricKeys.map((metric) => [`${metric}_signature`, score.signatures?.[metric]]),
    }));
  }
  const { testSet, measures, scores } = summary as TermSummary;
  return scores.filter(isOwn).map(({ counts, intervals }) => ({
    testSet: testSet.name,
    values: measures.flatMap(({ name, of }): Result["values"] => [
      [name, counts[name]],
      ...(of ? withInterval(`${name}_percent`, (100 * counts[name]!) / of, intervals[name]) : []),
    ]),
    texts: [],
  }));
}
