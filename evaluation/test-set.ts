// Scores systems side by side on one test set, on the rows that none of them met in training.
import { bleu } from "../metrics/bleu.ts";
import { chooseTokenizer } from "../metrics/choose-tokenizer.ts";
import { chrf } from "../metrics/chrf.ts";
import { bySentence, type Metric, segmentStatistics, signatureOf, sumStatistics } from "../metrics/metric.ts";
import { type Estimate, estimate, intervalOf, meanOf, pairedTest, type Segments } from "../metrics/significance.ts";
import { ter, terTokenizerFor } from "../metrics/ter.ts";
import { unicodeFormNotes } from "../metrics/unicode-forms.ts";
import {
  type ByMetric,
  byMetric,
  type ComparisonSummary,
  type PairedTest,
  type SentenceRow,
  type SystemScores,
} from "./summary.ts";
import { countSeen, leakNotes, type SystemOutput, type TestSet, unseenRows } from "./trial.ts";

export interface TestSetResult extends Pick<ComparisonSummary, "scores" | "pairs" | "notes" | "samples"> {
  sentences: SentenceRow[];
}

interface ScoredSystem extends SystemOutput {
  /** For each member, on every row. */
  statistics: ByMetric<Segments[]>;
  /** On the unseen rows. */
  estimates: ByMetric<Estimate>;
}

const samplesPerTestSet = 5;

/** `beforeEach` is awaited before each system is scored. */
export async function compareOnTestSet(
  testSet: TestSet,
  outputs: SystemOutput[],
  lowercase: boolean,
  beforeEach: () => Promise<void>,
): Promise<TestSetResult> {
  const { name, targetLanguage, rows } = testSet;
  const unseen = unseenRows(testSet, outputs);
  const references = rows.map(({ originalTarget }) => [originalTarget]);
  const { tokenizer, note } = chooseTokenizer(targetLanguage, references.flat());
  const metrics = {
    bleu: bleu({ tokenizer, lowercase }),
    chrf: chrf({ lowercase }),
    ter: ter({ tokenizer: terTokenizerFor(tokenizer) }),
  };

  const systems: ScoredSystem[] = [];
  for (const output of outputs) {
    await beforeEach();
    const statistics = byMetric((key) =>
      output.translations.map((own) => segmentStatistics(metrics[key], own, references)),
    );
    const unseenOf = (segments: Segments) => unseen.map((row) => segments[row]!);
    const estimates = byMetric((key) => estimate(metrics[key], statistics[key].map(unseenOf), output.name));
    systems.push({ ...output, statistics, estimates });
  }

  return {
    scores: systems.map((system) => scoresOf(system, testSet, metrics, unseen.length)),
    pairs: systems.flatMap((first, index) => systems.slice(index + 1).map((second) => testPair(name, first, second))),
    notes: [
      ...(note ? [`${name}: ${note}`] : []),
      ...outputs.flatMap((system) =>
        unicodeFormNotes(`${system.name} on ${name}`, system.translations.flat(), references.flat()),
      ),
      ...leakNotes(testSet, outputs, unseen.length),
      ...outputs
        .filter(hasTwins)
        .map((system) => `Two models of ${system.name} translated ${name} alike. Check that their seeds differ.`),
    ],
    samples: spreadEvenly(unseen, samplesPerTestSet).map((row) => ({
      testSet: name,
      source: rows[row]!.originalSource,
      reference: rows[row]!.originalTarget,
      translations: Object.fromEntries(outputs.map((system) => [system.name, system.translations[0]![row]!])),
    })),
    sentences: systems.flatMap((system) => sentencesOf(system, testSet, metrics)),
  };
}

function scoresOf(system: ScoredSystem, testSet: TestSet, metrics: ByMetric<Metric>, rows: number): SystemScores {
  const { name, translations, statistics, estimates } = system;
  const seeds = {
    scores: translations.map((_, member) => byMetric((key) => estimates[key].scores[member]!)),
    spread: byMetric((key) => estimates[key].spread),
  };
  return {
    system: name,
    testSet: testSet.name,
    ...byMetric((key) => estimates[key].score),
    rows,
    intervals: byMetric((key) => intervalOf(estimates[key], metrics[key])),
    signatures: byMetric((key) => signatureOf(metrics[key])),
    seenRows: countSeen(system),
    full: {
      ...byMetric((key) => meanOf(statistics[key].map((segments) => metrics[key].score(sumStatistics(segments))))),
      rows: testSet.rows.length,
    },
    ...(translations.length > 1 && { seeds }),
  };
}

function testPair(testSet: string, first: ScoredSystem, second: ScoredSystem): PairedTest {
  return {
    testSet,
    first: first.name,
    second: second.name,
    difference: byMetric((key) => second.estimates[key].score - first.estimates[key].score),
    p: byMetric((key) => pairedTest(first.estimates[key], second.estimates[key])),
  };
}

function sentencesOf(system: ScoredSystem, { name, rows }: TestSet, metrics: ByMetric<Metric>): SentenceRow[] {
  return system.translations.flatMap((translations, member) =>
    rows.map(({ originalSource, originalTarget }, row) => ({
      testSet: name,
      row,
      source: originalSource,
      reference: originalTarget,
      system: system.name,
      member,
      translation: translations[row]!,
      seen: Number(system.seen[row]),
      ...byMetric((key) => bySentence(metrics[key]).score(system.statistics[key][member]![row]!)),
    })),
  );
}

const hasTwins = ({ translations }: SystemOutput) =>
  new Set(translations.map((own) => own.join("\n"))).size < translations.length;

function spreadEvenly<Item>(items: readonly Item[], most: number): Item[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]!);
}
