import { z } from "zod";
import { addStep, labelOf, plannedStep } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Comparison, type Corpus, expectHandle, isHandle, type OtherSystem, type System } from "../handles.ts";
import { nameSchema, parseOptions, suggest } from "../options.ts";
import type { OutputRef } from "../plan.ts";
import { searchSchema, systemOf } from "./translate.ts";

export const trialSchema = z.strictObject({
  name: nameSchema.optional().describe("Tells several comparisons apart"),
  note: z.string().optional().describe("A remark that is printed wherever these scores appear"),
  ...searchSchema.shape,
});

export const compareSchema = z.strictObject({
  ...trialSchema.shape,
  lowercase: z.boolean().default(false).describe("Score without regard to case"),
  curve: z
    .union([z.boolean(), z.record(z.string(), z.array(z.string()).min(1))], "give true, or lists of systems by name")
    .optional()
    .describe("Draw score against training size in the report: of all systems, or of those on each named line"),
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

export interface CompareOptions extends TrialOptions {
  lowercase: boolean;
  /** The systems that write lower case, if case counts. */
  lowercased?: string[];
  /** The systems on each line of the curve by training size. */
  curve?: Record<string, string[]>;
}

/** A list stands for one recipe under several seeds. */
export type NamedSystems = Record<string, System | readonly System[]>;

/** Scores systems against the original references of one test set, or of several named ones. */
export function compare(
  systems: NamedSystems,
  tests: Corpus | Record<string, Corpus>,
  options?: z.input<typeof compareSchema>,
): Comparison {
  const { name = "", lowercase, note, curve, ...search } = parseOptions("compare", compareSchema, options);
  const where = labelOf("compare", name);
  const trial = planTrial(where, systems, tests, search);
  const settings = {
    ...trial.options,
    lowercase,
    note,
    lowercased: lowercase ? undefined : trial.namesOfThose(writesLowerCase),
    ...(curve && { curve: linesOf(where, curve, trial.options, trial.inputs.translations) }),
  };
  return { type: "comparison", ref: addStep("compare", name, settings, trial.inputs)("scores") };
}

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

function linesOf(
  where: string,
  curve: true | Record<string, string[]>,
  trial: TrialOptions,
  translations: OutputRef[],
) {
  const lines = curve === true ? { "": trial.systems } : curve;
  for (const system of Object.values(lines).flat()) {
    if (!trial.systems.includes(system)) {
      throw new UserError(`${where}: "curve" names ${system}, which is no system. ${suggest(system, trial.systems)}`);
    }
    const model = plannedStep(translationsOf(system, trial, translations)[0]!.step).inputs.model?.[0];
    if (model && plannedStep(model.step).kind === "train") continue;
    throw new UserError(
      `${where}: ${system} is not a model that this experiment trains, so it has no training size. ` +
        'Name those that have, as in curve: { ours: ["small", "large"] }.',
    );
  }
  return lines;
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

/** Whether two codes differ at most in region or variety, as "de" and "de-CH" do. Another script is another language. */
export function isVarietyOf(a: string, b: string): boolean {
  const core = (code: string) => /^[^-_]*(?:[-_][a-z]{4}(?![^-_]))?/.exec(code.toLowerCase())![0].replace("_", "-");
  return core(a) === core(b);
}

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

export function writesLowerCase({ targetPipeline = [] }: Writer): boolean {
  return targetPipeline.some((stage) => stage.kind === "normalize" && stage.rules.includes("lowercase"));
}

function nameTestSets(where: string, tests: Corpus | Record<string, Corpus>): [string, Corpus][] {
  if (!tests || typeof tests.type === "string" || Object.keys(tests).length === 0) {
    const corpus = expectHandle(where, tests, "corpus");
    return [[corpus.name, corpus]];
  }
  return Object.entries(tests).map(([name, corpus]) => [name, expectHandle(`${where}, "${name}"`, corpus, "corpus")]);
}
