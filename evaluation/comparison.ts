// Has each test set of a comparison scored.
import { type Job, noticeCancelling } from "../datasets/job.ts";
import type { CompareOptions } from "../plan/steps/evaluate.ts";
import type { ComparisonSummary, SentenceRow, SystemScores } from "./summary.ts";
import { compareOnTestSet, type TestSetResult } from "./test-set.ts";
import { readTrial, type TrialInputs } from "./trial.ts";

export async function compareSystems(
  job: Job & TrialInputs,
  options: CompareOptions,
): Promise<{ summary: ComparisonSummary; sentences: SentenceRow[] }> {
  const { testSets, notRun, unchecked } = await readTrial(job, options);
  const results: TestSetResult[] = [];
  for (const { outputs, ...testSet } of testSets) {
    results.push(await compareOnTestSet(testSet, outputs, options.lowercase, () => noticeCancelling(job)));
  }

  const scores = results.flatMap(({ scores }) => scores);
  for (const { system, parents } of options.published ?? []) {
    for (const own of scores) if (own.system === system) own.published = parents;
  }
  const summary = {
    text: describe(scores, testSets.length > 1),
    systems: options.systems,
    testSets: options.testSets,
    scores,
    notRun,
    pairs: results.flatMap(({ pairs }) => pairs),
    notes: [
      ...(options.note ? [options.note] : []),
      ...results.flatMap(({ notes }) => notes),
      ...unchecked,
      ...(options.lowercased ?? []).map(
        (name) => `${name} was trained on lower-cased targets, but case counts here. Give compare() "lowercase: true".`,
      ),
    ],
    samples: results.flatMap(({ samples }) => samples),
  };
  return { summary, sentences: results.flatMap(({ sentences }) => sentences) };
}

const MOST_SHOWN = 12;

function describe(scores: SystemScores[], namesTestSets: boolean): string {
  const label = ({ system, testSet }: SystemScores) => (namesTestSets ? `${system} on ${testSet}` : system);
  if (scores.length === 0) return "no system was run";
  if (scores.length > MOST_SHOWN) return `${scores.length} scores`;
  return `BLEU: ${scores.map((score) => `${label(score)} ${score.bleu.toFixed(1)}`).join(", ")}`;
}
