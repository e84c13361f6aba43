// What a `compare` step leaves: its summary, and the two Parquet files of its `scores` output.
import type { Columns } from "../datasets/parquet.ts";

export const metricKeys = ["bleu", "chrf", "ter"] as const;
export type MetricKey = (typeof metricKeys)[number];
export type ByMetric<Value> = Record<MetricKey, Value>;

export function byMetric<Value>(valueFor: (key: MetricKey) => Value): ByMetric<Value> {
  return { bleu: valueFor("bleu"), chrf: valueFor("chrf"), ter: valueFor("ter") };
}

export const metricNames: ByMetric<string> = { bleu: "BLEU", chrf: "chrF", ter: "TER" };

/** A difference is called significant if its p-value is below this. */
export const significanceLevel = 0.05;

/** BLEU and chrF go from 0 to 100. TER counts edits for 100 words, so lower is better, and it can pass 100. */
export interface Scores extends ByMetric<number> {
  rows: number;
}

/**
 * One system on one test set. `bleu`, `chrf`, `ter` and `rows` are the headline: they leave out the rows that any
 * compared system saw. For a list of models, every score is the mean over them.
 */
export interface SystemScores extends Scores {
  system: string;
  testSet: string;
  /** 95% intervals of the headline scores. They cover the choice of test rows and, for a list, of seeds. */
  intervals: ByMetric<[low: number, high: number]>;
  signatures: ByMetric<string>;
  /** Test rows that this system or an ancestor trained on. */
  seenRows: number;
  /** The published models that it is, or descends from. They may have seen any test row. */
  published?: string[];
  /** On the whole test set. */
  full: Scores;
  /** Only for a list of two or more models: each one's headline scores, and their sample standard deviation. */
  seeds?: { scores: ByMetric<number>[]; spread: ByMetric<number> };
}

/** Stands after the name of a system with a published parent, and before the note on it. */
export const publishedMark = "†";

/** A system's name in a table of scores. */
export const rowNameOf = ({ system, seeds, published }: SystemScores) =>
  [system, seeds && `(${seeds.scores.length} seeds)`, published && publishedMark].filter(Boolean).join(" ");

/** Such a system is in no other part of the summary, and in neither file. */
export interface SystemNotRun {
  system: string;
  testSet: string;
  reason: string;
}

/** Every two systems that were run have one, with `first` the earlier in `systems`. */
export interface PairedTest {
  testSet: string;
  first: string;
  second: string;
  /** The second's headline score minus the first's. */
  difference: ByMetric<number>;
  /** Two-sided, and not corrected for the number of pairs. */
  p: ByMetric<number>;
}

export interface Sample {
  testSet: string;
  source: string;
  reference: string;
  /** By system; of a list, its first model's. */
  translations: Record<string, string>;
}

export type ComparisonSummary = {
  text: string;
  /** In the experiment's order, with those that were not run. */
  systems: string[];
  testSets: { name: string; sourceLanguage: string; targetLanguage: string }[];
  /** By test set, then by system. */
  scores: SystemScores[];
  notRun: SystemNotRun[];
  pairs: PairedTest[];
  notes: string[];
  samples: Sample[];
};

/** A `translations` folder that holds this file, with the reason, and no parts is a system that was not run. */
export const notRunFile = "not-run.txt";

/** `scores` of the summary, flat: `bleu`, `bleuLow`, `bleuHigh`, `bleuSpread`, `bleuFull`, `bleuSignature` and so on. */
export const scoresFile = "scores.parquet";

/** One `SentenceRow` for each test set, system, member and test row, in that order. */
export const sentencesFile = "sentences.parquet";

/** The scores are the sentence's own. */
export interface SentenceRow extends ByMetric<number> {
  testSet: string;
  /** The place in the test set, from 0. */
  row: number;
  source: string;
  reference: string;
  system: string;
  /** The place in a list of models, from 0; 0 for any other system. */
  member: number;
  translation: string;
  /** 1 if this system or an ancestor trained on the row, or else 0. The headline leaves out rows that any system saw. */
  seen: number;
}

export const sentenceColumns = {
  testSet: "text",
  row: "integer",
  source: "text",
  reference: "text",
  system: "text",
  member: "integer",
  translation: "text",
  seen: "integer",
  bleu: "real",
  chrf: "real",
  ter: "real",
} satisfies Record<keyof SentenceRow, Columns[string]>;
