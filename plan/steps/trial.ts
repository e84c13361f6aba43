// What `compare`, `contrast` and `terminology` share: each has named systems translate test sets.
import { z } from "zod";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, isHandle, type OtherSystem, type System } from "../handles.ts";
import { isVarietyOf } from "../languages.ts";
import { nameSchema } from "../options.ts";
import type { OutputRef } from "../plan.ts";
import { searchSchema, systemOf } from "./translate.ts";

export const trialSchema = z.strictObject({
  name: nameSchema.optional().describe("Tells several comparisons apart"),
  note: z.string().optional().describe("A remark that is printed wherever these scores appear"),
  ...searchSchema.shape,
});

/**
 * Of every step that scores systems. Its inputs are `tests` (one for each test set), `translations` (for each test set,
 * one for each member of each system) and `seen.N`, the corpora that system N and its ancestors trained on.
 */
export interface TrialOptions {
  systems: string[];
  /** For each system, the length of its list. Absent if there are no lists. */
  members?: number[];
  testSets: { name: string; sourceLanguage: string; targetLanguage: string }[];
  note?: string;
  /** The systems that learnt from more than their `seen` corpora. */
  unknownTraining?: string[];
}

/** A list stands for one recipe under several seeds. */
export type NamedSystems = Record<string, System | readonly System[]>;

/** Has each system translate each test set, and gives the options and inputs of a step that scores them. */
export function planTrial(
  where: string,
  systems: NamedSystems,
  tests: Corpus | Record<string, Corpus>,
  search: z.output<typeof searchSchema>,
) {
  if (isHandle(systems, "model", "system") || Array.isArray(systems) || Object.keys(systems ?? {}).length === 0) {
    const call = where.split(" ")[0];
    throw new UserError(`${where}: name the systems, as in ${call}({ alone, child }, data.test).`);
  }
  const names = Object.keys(systems);
  const lists = names.map((key) => membersOf(`${where}, "${key}"`, systems[key]));
  const testSets = nameTestSets(where, tests);
  const translations = testSets.flatMap(([testSet, corpus]) =>
    lists.flat().map((system) => {
      checkCanBeScored(where, system, testSet, corpus.target.language);
      return system.translate(corpus, search);
    }),
  );
  const namesOfThose = (applies: (system: OtherSystem) => unknown) => {
    const found = names.filter((_, index) => lists[index]!.some(applies));
    return found.length > 0 ? found : undefined;
  };
  const options: TrialOptions = {
    systems: names,
    members: lists.some(({ length }) => length > 1) ? lists.map(({ length }) => length) : undefined,
    testSets: testSets.map(([testSet, { source, target }]) => ({
      name: testSet,
      sourceLanguage: source.language,
      targetLanguage: target.language,
    })),
    unknownTraining: namesOfThose((system) => system.unknownTraining),
  };
  const inputs = {
    tests: testSets.map(([, { ref }]) => ref),
    translations,
    ...Object.fromEntries(lists.map((list, index) => [`seen.${index}`, list.flatMap(({ seen }) => seen)])),
  };
  return { options, inputs, lists, namesOfThose };
}

/** A system's translations of the first test set: one, or one for each of its seeds. */
export function translationsOf(system: string, { systems, members }: TrialOptions, translations: OutputRef[]) {
  const sizes = members ?? systems.map(() => 1);
  const index = systems.indexOf(system);
  const start = sizes.slice(0, index).reduce((sum, size) => sum + size, 0);
  return translations.slice(start, start + sizes[index]!);
}

function membersOf(where: string, given: unknown): OtherSystem[] {
  const members = [given].flat();
  if (members.length === 0) throw new UserError(`${where}: the list of models is empty.`);
  if (new Set(members).size < members.length) {
    throw new UserError(`${where}: the list has one model twice. Train each with its own name and seed.`);
  }
  return members.map((member) => systemOf(where, member));
}

/** What a system writes, as far as that is known. */
export type Writer = Pick<OtherSystem, "name" | "targetLanguage" | "targetPipeline">;

export function checkCanBeScored(where: string, system: Writer, testSet: string, language: string): void {
  const { name, targetLanguage = language, targetPipeline = [] } = system;
  if (!isVarietyOf(targetLanguage, language)) {
    throw new UserError(
      `${where}: ${name} translates into ${targetLanguage}, but ${testSet} has ${language} references.`,
    );
  }
  if (targetPipeline.some(({ kind }) => kind === "transliterate")) {
    throw new UserError(
      `${where}: ${name} was trained on transliterated targets, so it cannot be scored against the original ` +
        `references of ${testSet}. Transliterate only the source side.`,
    );
  }
}

function nameTestSets(where: string, tests: Corpus | Record<string, Corpus>): [string, Corpus][] {
  if (!tests || typeof tests.type === "string" || Object.keys(tests).length === 0) {
    const corpus = expectHandle(where, tests, "corpus");
    return [[corpus.name, corpus]];
  }
  return Object.entries(tests).map(([name, corpus]) => [name, expectHandle(`${where}, "${name}"`, corpus, "corpus")]);
}
