import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Comparison, type Corpus, expectHandle, isHandle, type OtherSystem, type System } from "../handles.ts";
import { nameSchema, parseOptions } from "../options.ts";
import { searchSchema, systemOf } from "./translate.ts";

export const compareSchema = z.strictObject({
  name: nameSchema.optional().describe("Tells several comparisons apart"),
  lowercase: z.boolean().default(false).describe("Score without regard to case"),
  note: z.string().optional().describe("A remark that is printed wherever these scores appear"),
  ...searchSchema.shape,
});

/**
 * The inputs are `tests` (one for each test set), `translations` (for each test set, one for each member of each
 * system) and `seen.N`, the corpora that system N and its ancestors trained on.
 */
export interface CompareOptions {
  systems: string[];
  /** For each system, the length of its list. Absent if there are no lists. */
  members?: number[];
  testSets: { name: string; sourceLanguage: string; targetLanguage: string }[];
  lowercase: boolean;
  note?: string;
  /** The systems that write lower case, if case counts. */
  lowercased?: string[];
  /** The systems that learnt from more than their `seen` corpora. */
  unknownTraining?: string[];
}

/**
 * Scores systems against the original references of one test set, or of several named ones. A list stands for one
 * recipe under several seeds.
 */
export function compare(
  systems: Record<string, System | readonly System[]>,
  tests: Corpus | Record<string, Corpus>,
  options?: z.input<typeof compareSchema>,
): Comparison {
  const { name = "", lowercase, note, ...search } = parseOptions("compare", compareSchema, options);
  const where = labelOf("compare", name);
  if (isHandle(systems, "model", "system") || Array.isArray(systems) || Object.keys(systems ?? {}).length === 0) {
    throw new UserError(`${where}: name the systems, as in compare({ alone, child }, data.test).`);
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
  const output = addStep(
    "compare",
    name,
    {
      systems: names,
      members: lists.some(({ length }) => length > 1) ? lists.map(({ length }) => length) : undefined,
      testSets: testSets.map(([testSet, { source, target }]) => ({
        name: testSet,
        sourceLanguage: source.language,
        targetLanguage: target.language,
      })),
      lowercase,
      note,
      lowercased: lowercase ? undefined : namesOfThose(writesLowerCase),
      unknownTraining: namesOfThose((system) => system.unknownTraining),
    },
    {
      tests: testSets.map(([, { ref }]) => ref),
      translations,
      ...Object.fromEntries(lists.map((list, index) => [`seen.${index}`, list.flatMap(({ seen }) => seen)])),
    },
  );
  return { type: "comparison", ref: output("scores") };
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
