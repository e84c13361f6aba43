// Whether a dictionary's terms come out right, and the steps that set up a test of that.

import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import {
  type Comparison,
  type Corpus,
  type Dictionary,
  directionOf,
  expectHandle,
  isHandle,
  type Splits,
  trainingPart,
} from "../handles.ts";
import { isVarietyOf } from "../languages.ts";
import { countSchema, nameSchema, parseOptions, seedSchema } from "../options.ts";
import { withTrainingRows } from "../parts.ts";
import { type NamedSystems, planTrial, type TrialOptions, trialSchema } from "./trial.ts";

type Pairs = Corpus | Splits;

export const seenInSchema = z
  .custom<Pairs | readonly Pairs[]>(
    (value) => [value].flat().length > 0 && [value].flat().every((item) => isHandle(item, "corpus", "splits")),
    "give a corpus, a split, or a list of them",
  )
  .optional();

export const terminologySchema = z.strictObject({
  ...trialSchema.shape,
  seenIn: seenInSchema.describe("The parallel data. Terms that none of its pairs shows are also counted apart"),
});

export const chooseTermsSchema = z.strictObject({
  name: nameSchema.optional().describe("What steps on the result are called; by default the dictionary's name"),
  size: countSchema.default(100).describe("Terms to choose; fewer if no more qualify"),
  minLength: countSchema.default(2).describe("The fewest letters or characters on each side of a term"),
  seenIn: seenInSchema.describe('The training pairs that "minPairs" and "maxPairs" count in'),
  minPairs: z.int().nonnegative().optional().describe("Choose only terms that at least this many pairs hold"),
  maxPairs: z.int().nonnegative().optional().describe("Choose only terms that at most this many pairs hold"),
  seed: seedSchema,
});

/** Which corpora run against the dictionary's direction. */
export interface Directions {
  reversed: boolean;
  /** One for each input of `seenIn`. */
  seenInReversed: boolean[];
}

export type TerminologyOptions = TrialOptions & Directions;
export type ChooseTermsOptions = Omit<z.output<typeof chooseTermsSchema>, "name" | "seenIn"> & Directions;
export type WithholdOptions = Pick<Directions, "reversed">;

function isReversed(where: string, corpus: Corpus, { name, source, target }: Dictionary): boolean {
  const fits = (from: string, to: string) =>
    isVarietyOf(corpus.source.language, from) && isVarietyOf(corpus.target.language, to);
  // Between two varieties of one language, both directions fit.
  if (corpus.source.language === target && corpus.target.language === source && source !== target) return true;
  if (fits(source, target) || fits(target, source)) return !fits(source, target);
  throw new UserError(`${where}: ${corpus.name} is ${directionOf(corpus)}, but ${name} is ${source}-${target}.`);
}

function relate(where: string, given: Dictionary, test: Corpus, seenIn: z.output<typeof seenInSchema>) {
  const dictionary = expectHandle(where, given, "dictionary");
  const corpora = [seenIn ?? []].flat().map(trainingPart);
  return {
    directions: {
      reversed: isReversed(where, expectHandle(where, test, "corpus"), dictionary),
      seenInReversed: corpora.map((corpus) => isReversed(where, corpus, dictionary)),
    },
    inputs: { dictionary: [dictionary.ref], seenIn: corpora.map(({ ref }) => ref) },
  };
}

/** Counts, of the dictionary's terms in the test pairs, those that each system translates as the reference does. */
export function terminology(
  systems: NamedSystems,
  test: Corpus,
  dictionary: Dictionary,
  options?: z.input<typeof terminologySchema>,
): Comparison {
  const { name = "", note, seenIn, ...search } = parseOptions("terminology", terminologySchema, options);
  const where = labelOf("terminology", name);
  const { directions, inputs } = relate(where, dictionary, test, seenIn);
  const trial = planTrial(where, systems, test, search);
  const settings = { ...trial.options, note, ...directions };
  return { type: "comparison", ref: addStep("terminology", name, settings, { ...trial.inputs, ...inputs })("terms") };
}

/** Draws entries that occur in the test set, in a source and in its reference. */
export function chooseTerms(
  dictionary: Dictionary,
  test: Corpus,
  options?: z.input<typeof chooseTermsSchema>,
): Dictionary {
  const where = labelOf("chooseTerms", expectHandle("chooseTerms", dictionary, "dictionary").name);
  const { name = dictionary.name, seenIn, ...settings } = parseOptions(where, chooseTermsSchema, options);
  const { minPairs, maxPairs } = settings;
  if (!seenIn && (minPairs ?? maxPairs) !== undefined) {
    throw new UserError(`${where}: "minPairs" and "maxPairs" need "seenIn", the training pairs to count in.`);
  }
  if ((minPairs ?? 0) > (maxPairs ?? Infinity)) throw new UserError(`${where}: "minPairs" is above "maxPairs".`);
  const { directions, inputs } = relate(where, dictionary, test, seenIn);
  const output = addStep("choose", name, { ...settings, ...directions }, { tests: [test.ref], ...inputs });
  return { ...dictionary, name, ref: output("dictionary") };
}

/** Drops every training pair that holds one of the terms, on either side. */
export function withhold<Data extends Pairs>(data: Data, terms: Dictionary): Data {
  const corpus = trainingPart(expectHandle("withhold", data, "corpus", "splits"));
  const where = labelOf("withhold", corpus.name);
  const reversed = isReversed(where, corpus, expectHandle(where, terms, "dictionary"));
  const output = addStep("withhold", corpus.name, { reversed }, { corpus: [corpus.ref], dictionary: [terms.ref] });
  return withTrainingRows(data, output("corpus"));
}
