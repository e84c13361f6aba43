import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Comparison, type Corpus, expectHandle, isHandle, type System } from "../handles.ts";
import { nameSchema, parseOptions } from "../options.ts";
import { searchSchema, systemOf } from "./translate.ts";

export const compareSchema = z.strictObject({
  name: nameSchema.optional().describe("Tells several comparisons apart"),
  lowercase: z.boolean().default(false).describe("Score without regard to case"),
  note: z.string().optional().describe("A remark that is printed wherever these scores appear"),
  ...searchSchema.shape,
});

/**
 * The inputs are `tests` (one for each test set), `translations` (for each test set, one for each system) and
 * `seen.N`, the corpora that system N and its ancestors trained on.
 */
export interface CompareOptions {
  systems: string[];
  testSets: { name: string; targetLanguage: string }[];
  lowercase: boolean;
  note?: string;
}

/** Scores systems against the original references of one test set, or of several named ones. */
export function compare(
  systems: Record<string, System>,
  tests: Corpus | Record<string, Corpus>,
  options?: z.input<typeof compareSchema>,
): Comparison {
  const { name = "", lowercase, note, ...search } = parseOptions("compare", compareSchema, options);
  const where = labelOf("compare", name);
  if (isHandle(systems, "model", "system") || Array.isArray(systems) || Object.keys(systems ?? {}).length === 0) {
    throw new UserError(`${where}: name the systems, as in compare({ alone, child }, data.test).`);
  }
  const models = Object.entries(systems).map(([key, system]) => systemOf(`${where}, "${key}"`, system));
  const testSets = nameTestSets(where, tests);
  const translations = testSets.flatMap(([testSet, corpus]) =>
    models.map((model) => {
      const language = model.targetLanguage ?? corpus.target.language;
      if (language === corpus.target.language) return model.translate(corpus, search);
      throw new UserError(
        `${where}: ${model.name} translates into ${language}, but ${testSet} has ${corpus.target.language} references.`,
      );
    }),
  );
  const output = addStep(
    "compare",
    name,
    {
      systems: Object.keys(systems),
      testSets: testSets.map(([testSet, { target }]) => ({ name: testSet, targetLanguage: target.language })),
      lowercase,
      note,
    },
    {
      tests: testSets.map(([, { ref }]) => ref),
      translations,
      ...Object.fromEntries(models.map(({ seen }, index) => [`seen.${index}`, seen])),
    },
  );
  return { type: "comparison", ref: output("scores") };
}

function nameTestSets(where: string, tests: Corpus | Record<string, Corpus>): [string, Corpus][] {
  if (!tests || typeof tests.type === "string" || Object.keys(tests).length === 0) {
    const corpus = expectHandle(where, tests, "corpus");
    return [[corpus.name, corpus]];
  }
  return Object.entries(tests).map(([name, corpus]) => [name, expectHandle(`${where}, "${name}"`, corpus, "corpus")]);
}
