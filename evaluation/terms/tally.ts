// From what each system made of each sentence to counts, intervals and paired tests.
import { formatCount } from "../../datasets/counts.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { type Metric, sumStatistics } from "../../metrics/metric.ts";
import { estimate, intervalOf, meanOf, pairedTest, type Segments } from "../../metrics/significance.ts";
import type { TrialOptions } from "../../plan/steps/trial.ts";
import { leakNotes, type SystemOutput, type Trial, unseenRows } from "../trial.ts";
import { formatMean, type Measure, type TermScores, type TermSummary, type TermTest } from "./summary.ts";
import type { Case } from "./tables.ts";

export interface Tally extends Pick<Measure, "name" | "title"> {
  /** For each member of a system and each sentence, `[hits, cases]`. Undefined if the system cannot be asked. */
  runsOf(system: SystemOutput): Segments[] | undefined;
  /** Whether every two systems are tested for a difference. */
  tested?: boolean;
}

/** Sentences are resampled whole, since the terms of one stand or fall together. */
const share: Pick<Metric, "highest" | "score"> = {
  highest: 100,
  score: ([hits, cases]) => (100 * hits!) / Math.max(1, cases!),
};

export const hitsOf = (outcomes: boolean[]) => [outcomes.filter(Boolean).length, outcomes.length];

/** The cases of each row that holds any and that no system saw. */
export function scoredCases<Found extends Case>({ testSets: [testSet] }: Trial, cases: Found[]): Found[][] {
  const byRow = groupBy(cases, ({ row }) => row);
  return unseenRows(testSet!, testSet!.outputs)
    .filter((row) => byRow.has(row))
    .map((row) => byRow.get(row)!);
}

export function summarize(
  { testSets, notRun, unchecked }: Trial,
  options: TrialOptions,
  sentences: Case[][],
  tallies: Tally[],
): TermSummary {
  const testSet = testSets[0]!;
  const { outputs } = testSet;
  const rows = unseenRows(testSet, outputs).length;
  const scores = outputs.map(
    ({ name, translations }): TermScores => ({ system: name, members: translations.length, counts: {}, intervals: {} }),
  );
  const measures: Measure[] = [];
  const pairs: TermTest[] = [];
  for (const { name, title, runsOf, tested } of tallies) {
    const asked = outputs.flatMap((output, index) => {
      const runs = runsOf(output)?.map((segments) => segments.filter(([, cases]) => cases! > 0));
      return runs ? { own: scores[index]!, runs } : [];
    });
    if (asked.length === 0) continue;
    const [, of = 0] = sumStatistics(asked[0]!.runs[0]!);
    measures.push({ name, title, of });
    for (const { own, runs } of asked) own.counts[name] = meanOf(runs.map((run) => sumStatistics(run)[0] ?? 0));
    if (of === 0) continue;
    const estimates = asked.map(({ own, runs }) => estimate(share, runs, own.system));
    for (const [index, { own }] of asked.entries()) {
      own.intervals[name] = intervalOf(estimates[index]!, share);
      for (const [earlier, { own: first }] of asked.slice(0, tested ? index : 0).entries()) {
        const difference = own.counts[name]! - first.counts[name]!;
        const p = pairedTest(estimates[earlier]!, estimates[index]!);
        pairs.push({ first: first.system, second: own.system, measure: name, difference, p });
      }
    }
  }
  const notes = [...(options.note ? [options.note] : []), ...leakNotes(testSet, outputs, rows), ...unchecked];
  const text = describe(measures[0], scores);
  const terms = new Set(sentences.flat().map(({ term, counterpart }) => `${term}\t${counterpart}`));
  const found = { sentences: sentences.length, terms: terms.size };
  return { text, testSet: options.testSets[0]!, rows, ...found, measures, scores, pairs, notRun, notes };
}

function describe(measure: Measure | undefined, scores: TermScores[]): string {
  if (!measure) return "no system was run";
  const counts = scores.map(({ system, counts }) => `${system} ${formatMean(counts[measure.name]!)}`);
  return `${measure.title.toLowerCase()}, of ${formatCount(measure.of!)}: ${counts.join(", ")}`;
}
