// What a `contrast` or `terminology` step leaves as its summary, and how its counts read.
import { countOf, formatCount } from "../../datasets/counts.ts";
import type { ComparisonSummary, SystemNotRun } from "../summary.ts";

const termKinds = ["contrast", "terminology"] as const;
export type TermKind = (typeof termKinds)[number];

export const isTermKind = (kind: string): kind is TermKind => termKinds.includes(kind as TermKind);

/** One thing that is counted for each system. */
export interface Measure {
  /** "variety", "standard", "neither", "preferred" and "letter ß"; or "all", "seen" and "unseen". */
  name: string;
  title: string;
  /** The cases that it is counted out of. */
  of?: number;
  /** Of a letter, how often the references have it. */
  inReferences?: number;
}

export interface TermScores {
  system: string;
  members: number;
  /** By measure; for a list of models, their mean. A system that cannot score sentences has no "preferred". */
  counts: Record<string, number>;
  /** 95% intervals, in per cent of the cases. */
  intervals: Record<string, [low: number, high: number]>;
}

/** Two-sided, and not corrected for the number of pairs. */
export interface TermTest {
  first: string;
  second: string;
  measure: string;
  /** The second's count minus the first's. */
  difference: number;
  p: number;
}

export type TermSummary = {
  text: string;
  testSet: ComparisonSummary["testSets"][number];
  /** The test rows that no system saw, those of them that hold a term, and the different terms in those. */
  rows: number;
  sentences: number;
  terms: number;
  measures: Measure[];
  scores: TermScores[];
  pairs: TermTest[];
  notRun: SystemNotRun[];
  notes: string[];
};

export const legends: Record<TermKind, string> = {
  contrast:
    "Each variety term of a reference counts once. Letters are counted in the whole test set, and a twin is likelier " +
    "if the whole sentence has the higher probability.",
  terminology:
    "A term counts once for each pair that has it on both sides. It is right if the output has it as the reference " +
    "does, and unseen if no training pair has it on both sides.",
};

export const formatMean = (count: number) => formatCount(Math.round(count * 10) / 10);

export const formatShare = (count: number, of: number) => `${Math.round((100 * count) / of)}%`;

export const describeCases = ({ rows, sentences, terms }: Pick<TermSummary, "rows" | "sentences" | "terms">) =>
  `${countOf(terms, "different term")} in ${formatCount(sentences)} of ${countOf(rows, "test row")}`;
