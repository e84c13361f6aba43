// What every step that scores systems starts from: the test sets, the translations, and the rows that were seen.
import { listParts, readTexts, type Texts } from "../datasets/corpus.ts";
import { countOf, formatCount } from "../datasets/counts.ts";
import type { Job } from "../datasets/job.ts";
import { UserError } from "../plan/errors.ts";
import type { CompareOptions } from "../plan/steps/evaluate.ts";
import type { TrialOptions } from "../plan/steps/trial.ts";
import { findLeaks, hasUnknownTraining } from "./leaks.ts";
import { publishedMark, type SystemNotRun } from "./summary.ts";
import { readTranslations, reasonNotRun } from "./translations.ts";

export interface TrialInputs {
  /** The folders in one of the roles that `TrialOptions` describes. */
  inputs(role: string): string[];
}

export interface SystemOutput {
  name: string;
  /** For each member of its list, one for each test row. */
  translations: string[][];
  /** For each test row. */
  seen: boolean[];
}

export interface TestSet {
  name: string;
  targetLanguage: string;
  rows: Texts[];
}

export interface Trial {
  /** Each with the systems that were run on it. */
  testSets: (TestSet & { outputs: SystemOutput[] })[];
  notRun: SystemNotRun[];
  /** A note on each system whose training data is unknown. */
  unchecked: string[];
}

export async function readTrial(
  job: Job & TrialInputs,
  options: TrialOptions & Pick<CompareOptions, "published">,
): Promise<Trial> {
  const testSets = await Promise.all(
    options.testSets.map(async (testSet, index) => ({
      ...testSet,
      rows: await readTexts([job.inputs("tests")[index]!]),
      outputs: [] as SystemOutput[],
    })),
  );
  const empty = testSets.find(({ rows }) => rows.length === 0);
  if (empty) throw new UserError(`the test set ${empty.name} has no rows. Give split() a "test" size or corpus.`);
  const trainedOn = options.systems.map((_, index) => job.inputs(`seen.${index}`));
  const wasSeen = await findLeaks(
    job,
    testSets.flatMap(({ rows }) => rows),
    trainedOn.flat(),
  );

  const unread = [...job.inputs("translations")];
  const notRun: SystemNotRun[] = [];
  for (const testSet of testSets) {
    for (const [index, name] of options.systems.entries()) {
      const folders = unread.splice(0, options.members?.[index] ?? 1);
      const reason = folders.map(reasonNotRun).find((own) => own !== undefined);
      if (reason !== undefined) {
        notRun.push({ system: name, testSet: testSet.name, reason });
        continue;
      }
      const translations = await Promise.all(folders.map((folder) => translationsBy(name, folder, testSet)));
      testSet.outputs.push({ name, translations, seen: testSet.rows.map((row) => wasSeen(row, trainedOn[index]!)) });
    }
  }

  const wasRun = (name: string) => testSets.some(({ outputs }) => outputs.some((output) => output.name === name));
  const unchecked = options.systems
    .filter((name, index) => options.unknownTraining?.includes(name) || hasUnknownTraining(trainedOn[index]!))
    .filter(wasRun)
    .map((name) => {
      const parents = options.published?.find(({ system }) => system === name)?.parents;
      if (!parents) return `What ${name} or an ancestor trained on is unknown, so it may have seen test rows.`;
      return (
        `${publishedMark} ${name} comes from the published ${parents.join(" and ")}, whose training data cannot be ` +
        "checked. It may have seen the test set, so its scores may be too high."
      );
    });
  return { testSets, notRun, unchecked };
}

async function translationsBy(system: string, folder: string, { name, rows }: TestSet): Promise<string[]> {
  const translations = await readTranslations(listParts(folder));
  if (translations.length === rows.length) return translations;
  throw new UserError(
    `${system} has ${countOf(translations.length, "translation")} for the ${countOf(rows.length, "row")} of ${name}.`,
  );
}

const leakRemedy = "Pass the training data through exclude() to remove them.";

/** The rows that no system met in training. Only these are scored. */
export function unseenRows({ name, rows }: TestSet, outputs: SystemOutput[]): number[] {
  const unseen = [...rows.keys()].filter((row) => !outputs.some(({ seen }) => seen[row]));
  if (unseen.length > 0) return unseen;
  throw new UserError(
    `every row of ${name} was seen in training (${seenBy(outputs)}), so none can be scored. ${leakRemedy}`,
  );
}

export const countSeen = ({ seen }: SystemOutput) => seen.filter(Boolean).length;

function seenBy(systems: SystemOutput[]): string {
  const leaking = systems.filter((system) => countSeen(system) > 0);
  return leaking.map((system) => `${formatCount(countSeen(system))} by ${system.name}`).join(", ");
}

export function leakNotes({ name, rows }: TestSet, systems: SystemOutput[], unseen: number): string[] {
  if (unseen === rows.length) return [];
  return [
    `${formatCount(rows.length - unseen)} of the ${countOf(rows.length, "row")} of ${name} had a sentence that was ` +
      `seen in training (${seenBy(systems)}). Scores are on the other ${formatCount(unseen)}. ${leakRemedy}`,
  ];
}
