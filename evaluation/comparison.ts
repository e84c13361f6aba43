// Gathers a comparison's test sets, translations and leaks, and has each test set scored.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { listParts } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import { readTexts } from "../datasets/fold.ts";
import type { Job } from "../datasets/job.ts";
import { readTable } from "../datasets/parquet.ts";
import { UserError } from "../plan/errors.ts";
import type { CompareOptions } from "../plan/steps/evaluate.ts";
import { findLeaks, hasUnknownTraining } from "./leaks.ts";
import {
  type ComparisonSummary,
  notRunFile,
  type SentenceRow,
  type SystemNotRun,
  type SystemScores,
} from "./summary.ts";
import { compareOnTestSet, type SystemOutput, type TestSet, type TestSetResult } from "./test-set.ts";

/** Folders, in the order of the options' test sets and systems. */
export interface ComparisonInputs {
  tests: string[];
  /** For each test set, one for each member of each system. */
  translations: string[];
  /** For each system, what it and its ancestors trained on. */
  trainedOn: string[][];
}

export async function compareSystems(
  job: Job,
  options: CompareOptions,
  inputs: ComparisonInputs,
): Promise<{ summary: ComparisonSummary; sentences: SentenceRow[] }> {
  const testSets = await Promise.all(
    options.testSets.map(async (testSet, index) => ({ ...testSet, rows: await readTexts([inputs.tests[index]!]) })),
  );
  const empty = testSets.find(({ rows }) => rows.length === 0);
  if (empty) throw new UserError(`the test set ${empty.name} has no rows. Give split() a "test" size or corpus.`);
  const wasSeen = await findLeaks(
    job,
    testSets.flatMap(({ rows }) => rows),
    inputs.trainedOn.flat(),
  );
  const noticeCancelling = async () => {
    await setImmediate();
    job.signal.throwIfAborted();
  };

  const unread = [...inputs.translations];
  const notRun: SystemNotRun[] = [];
  const results: TestSetResult[] = [];
  for (const testSet of testSets) {
    const outputs: SystemOutput[] = [];
    for (const [index, name] of options.systems.entries()) {
      const folders = unread.splice(0, options.members?.[index] ?? 1);
      const reason = folders.map(reasonNotRun).find((own) => own !== undefined);
      if (reason !== undefined) {
        notRun.push({ system: name, testSet: testSet.name, reason });
        continue;
      }
      const translations = await Promise.all(folders.map((folder) => readTranslations(folder, name, testSet)));
      outputs.push({ name, translations, seen: testSet.rows.map((row) => wasSeen(row, inputs.trainedOn[index]!)) });
    }
    results.push(await compareOnTestSet(testSet, outputs, options.lowercase, noticeCancelling));
  }

  const scores = results.flatMap(({ scores }) => scores);
  const unchecked = options.systems.filter(
    (name, index) =>
      scores.some(({ system }) => system === name) &&
      (options.unknownTraining?.includes(name) || hasUnknownTraining(inputs.trainedOn[index]!)),
  );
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
      ...unchecked.map((name) => `What ${name} or an ancestor trained on is unknown, so it may have seen test rows.`),
      ...(options.lowercased ?? []).map(
        (name) => `${name} was trained on lower-cased targets, but case counts here. Give compare() "lowercase: true".`,
      ),
    ],
    samples: results.flatMap(({ samples }) => samples),
  };
  return { summary, sentences: results.flatMap(({ sentences }) => sentences) };
}

function describe(scores: SystemScores[], namesTestSets: boolean): string {
  const label = ({ system, testSet }: SystemScores) => (namesTestSets ? `${system} on ${testSet}` : system);
  if (scores.length === 0) return "no system was run";
  return `BLEU: ${scores.map((score) => `${label(score)} ${score.bleu.toFixed(1)}`).join(", ")}`;
}

function reasonNotRun(folder: string): string | undefined {
  const path = join(folder, notRunFile);
  return existsSync(path) && listParts(folder).length === 0 ? readFileSync(path, "utf8").trim() : undefined;
}

async function readTranslations(folder: string, system: string, { name, rows }: TestSet): Promise<string[]> {
  const translations: string[] = [];
  for await (const batch of readTable<{ translation: string }>(listParts(folder), ["translation"])) {
    for (const { translation } of batch) translations.push(translation);
  }
  if (translations.length === rows.length) return translations;
  throw new UserError(
    `${system} has ${countOf(translations.length, "translation")} for the ${countOf(rows.length, "row")} of ${name}.`,
  );
}
