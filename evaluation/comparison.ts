// Scores systems side by side, on the test rows that none of them met in training.
import { listParts } from "../datasets/corpus.ts";
import { countOf, formatCount } from "../datasets/counts.ts";
import { readTexts, type Texts } from "../datasets/fold.ts";
import type { Job } from "../datasets/job.ts";
import { readTable, writeTable } from "../datasets/parquet.ts";
import { bleu } from "../metrics/bleu.ts";
import { chrf } from "../metrics/chrf.ts";
import { corpusScore } from "../metrics/metric.ts";
import { UserError } from "../plan/errors.ts";
import type { CompareOptions } from "../plan/steps/evaluate.ts";
import { findLeaks, hasUnknownTraining } from "./leaks.ts";

export interface Scores {
  bleu: number;
  chrf: number;
  rows: number;
}

/** `bleu`, `chrf` and `rows` are the headline: they leave out the rows that any compared system saw. */
export interface SystemScores extends Scores {
  system: string;
  testSet: string;
  signatures: { bleu: string; chrf: string };
  /** Test rows that this system or an ancestor trained on. */
  seenRows: number;
  /** On the whole test set. */
  full: Scores;
}

export interface Sample {
  testSet: string;
  source: string;
  reference: string;
  translations: Record<string, string>;
}

export type ComparisonSummary = {
  text: string;
  scores: SystemScores[];
  notes: string[];
  samples: Sample[];
};

/** Folders, in the order of the options' test sets and systems. */
export interface ComparisonInputs {
  tests: string[];
  /** For each test set, one for each system. */
  translations: string[];
  /** For each system, what it and its ancestors trained on. */
  trainedOn: string[][];
}

interface SystemOutput {
  name: string;
  translations: string[];
  /** For each test row. */
  seen: boolean[];
}

const samplesPerTestSet = 5;

export async function compareSystems(
  job: Job,
  options: CompareOptions,
  inputs: ComparisonInputs,
): Promise<ComparisonSummary> {
  const tests = await Promise.all(inputs.tests.map((test) => readTexts([test])));
  const empty = options.testSets.find((_, index) => tests[index]!.length === 0);
  if (empty) throw new UserError(`the test set ${empty.name} has no rows. Give split() a "test" size or corpus.`);
  const wasSeen = await findLeaks(job, tests.flat(), inputs.trainedOn.flat());

  const results = [];
  for (const [index, testSet] of options.testSets.entries()) {
    const rows = tests[index]!;
    const systems: SystemOutput[] = [];
    for (const [system, name] of options.systems.entries()) {
      const translations = await readTranslations(inputs.translations[index * options.systems.length + system]!);
      if (translations.length !== rows.length) {
        const counts = `${countOf(translations.length, "translation")} for the ${countOf(rows.length, "row")}`;
        throw new UserError(`${name} has ${counts} of ${testSet.name}.`);
      }
      systems.push({ name, translations, seen: rows.map((row) => wasSeen(row, inputs.trainedOn[system]!)) });
    }
    results.push(compareOnTestSet(testSet, rows, systems, options.lowercase));
  }

  const unchecked = options.systems
    .filter((_, system) => hasUnknownTraining(inputs.trainedOn[system]!))
    .map((name) => `What ${name} or an ancestor trained on is unknown, so it may have seen test rows.`);
  const scores = results.flatMap(({ scores }) => scores);
  const label = ({ system, testSet }: SystemScores) => (results.length > 1 ? `${system} on ${testSet}` : system);
  return {
    text: `BLEU: ${scores.map((score) => `${label(score)} ${score.bleu.toFixed(1)}`).join(", ")}`,
    scores,
    notes: [...(options.note ? [options.note] : []), ...results.flatMap(({ notes }) => notes), ...unchecked],
    samples: results.flatMap(({ samples }) => samples),
  };
}

async function readTranslations(folder: string): Promise<string[]> {
  const translations: string[] = [];
  for await (const batch of readTable<{ translation: string }>(listParts(folder), ["translation"])) {
    for (const { translation } of batch) translations.push(translation);
  }
  return translations;
}

function compareOnTestSet(
  { name: testSet, targetLanguage }: CompareOptions["testSets"][number],
  rows: Texts[],
  systems: SystemOutput[],
  lowercase: boolean,
): Omit<ComparisonSummary, "text"> {
  const all = [...rows.keys()];
  const unseen = all.filter((row) => !systems.some(({ seen }) => seen[row]));
  const metrics = { bleu: bleu({ language: targetLanguage, lowercase }), chrf: chrf({ lowercase }) };
  const score = ({ translations }: SystemOutput, chosen: number[]): Scores => {
    const hypotheses = chosen.map((row) => translations[row]!);
    const references = chosen.map((row) => [rows[row]!.originalTarget]);
    return {
      bleu: corpusScore(metrics.bleu, hypotheses, references),
      chrf: corpusScore(metrics.chrf, hypotheses, references),
      rows: chosen.length,
    };
  };

  const leaks = systems.filter((system) => countSeen(system) > 0);
  const seenBy = leaks.map((system) => `${formatCount(countSeen(system))} by ${system.name}`).join(", ");
  const remedy = "Pass the training data through exclude() to remove them.";
  if (unseen.length === 0) {
    throw new UserError(`every row of ${testSet} was seen in training (${seenBy}), so none can be scored. ${remedy}`);
  }
  const leakNote =
    `${formatCount(all.length - unseen.length)} of the ${countOf(all.length, "row")} of ${testSet} had a sentence ` +
    `that was seen in training (${seenBy}). Scores are on the other ${formatCount(unseen.length)}. ${remedy}`;

  return {
    scores: systems.map((system) => {
      const full = score(system, all);
      return {
        system: system.name,
        testSet,
        ...(leaks.length > 0 ? score(system, unseen) : full),
        signatures: { bleu: metrics.bleu.signature, chrf: metrics.chrf.signature },
        seenRows: countSeen(system),
        full,
      };
    }),
    notes: leaks.length > 0 ? [leakNote] : [],
    samples: spreadEvenly(unseen, samplesPerTestSet).map((row) => ({
      testSet,
      source: rows[row]!.originalSource,
      reference: rows[row]!.originalTarget,
      translations: Object.fromEntries(systems.map(({ name, translations }) => [name, translations[row]!])),
    })),
  };
}

const countSeen = ({ seen }: SystemOutput) => seen.filter(Boolean).length;

function spreadEvenly<Item>(items: readonly Item[], most: number): Item[] {
  const length = Math.min(most, items.length);
  return Array.from({ length }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / length)]!);
}

export function writeScores(path: string, scores: readonly SystemScores[]): Promise<void> {
  return writeTable(
    path,
    {
      system: "text",
      testSet: "text",
      bleu: "real",
      chrf: "real",
      rows: "integer",
      seenRows: "integer",
      fullBleu: "real",
      fullChrf: "real",
      fullRows: "integer",
      bleuSignature: "text",
      chrfSignature: "text",
    },
    scores.map(({ full, signatures, ...headline }) => ({
      ...headline,
      fullBleu: full.bleu,
      fullChrf: full.chrf,
      fullRows: full.rows,
      bleuSignature: signatures.bleu,
      chrfSignature: signatures.chrf,
    })),
  );
}
