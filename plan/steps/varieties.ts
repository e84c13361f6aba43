// Steps that work from a term list: a dictionary from a variety's words to the standard language's.
import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Comparison, type Corpus, type Dictionary, expectHandle, type System, trainingPart } from "../handles.ts";
import { isVarietyOf } from "../languages.ts";
import { parseOptions } from "../options.ts";
import { seenInSchema } from "./terminology.ts";
import { systemOf } from "./translate.ts";
import { type NamedSystems, planTrial, type TrialOptions, trialSchema } from "./trial.ts";

const lettersSchema = z.string().min(1);

export const replaceTermsSchema = z.strictObject({
  letters: z
    .record(lettersSchema, z.string())
    .default({})
    .describe('Letters to replace in every word, as { "ß": "ss" }'),
});

export const twinsSchema = z.strictObject({
  seenIn: seenInSchema.describe("Keep only the variety terms that occur more than once in these training corpora"),
});

export const contrastSchema = z.strictObject({
  ...trialSchema.shape,
  ...twinsSchema.shape,
  letters: z
    .union([lettersSchema, z.array(lettersSchema).readonly()], 'give letters to count, as "ß" or ["ß", "ss"]')
    .default([])
    .describe("Letters to count in the translations of the whole test set"),
});

export type ReplaceOptions = z.output<typeof replaceTermsSchema>;

export interface TwinsOptions {
  /** For each input of `seenIn`, its side in the variety's language. */
  sides: ("source" | "target")[];
}

/** A system that can score has the inputs `variety.N` and `standard.N`, with one for each member. */
export interface ContrastOptions extends TrialOptions {
  letters: string[];
}

/** The test pairs that hold a variety term, as they are and with the standard words. */
export type Twins = {
  variety: Corpus;
  standard: Corpus;
};

function expectTermList(where: string, given: Dictionary, user: string, language?: string): Dictionary {
  const terms = expectHandle(where, given, "dictionary");
  const direction = `${terms.name} goes from ${terms.source} to ${terms.target}`;
  if (!isVarietyOf(terms.source, terms.target)) {
    throw new UserError(
      `${where}: ${direction}. A term list goes from a variety to its standard language, as from de-CH to de.`,
    );
  }
  if (language === undefined || isVarietyOf(language, terms.target)) return terms;
  throw new UserError(`${where}: ${direction}, but ${user} has ${language} targets.`);
}

/** A system whose output is rewritten by rule: each standard term becomes its variety term. */
export function replaceTerms(system: System, terms: Dictionary, options?: z.input<typeof replaceTermsSchema>): System {
  // Rewritten text has no probability, and a tag is chosen on the system underneath.
  const { score: _score, underTag: _underTag, translate, ...inner } = systemOf("replaceTerms", system);
  const { name, targetLanguage } = inner;
  const where = labelOf("replaceTerms", name);
  const list = expectTermList(where, terms, name, targetLanguage);
  const settings = parseOptions(where, replaceTermsSchema, options);
  return {
    ...inner,
    targetLanguage: list.source,
    translate(corpus, search) {
      const inputs = { translations: [translate(corpus, search)], dictionary: [list.ref] };
      return addStep("replace", name, settings, inputs)("translations");
    },
  };
}

function planTwins(where: string, test: Corpus, given: Dictionary, { seenIn }: z.output<typeof twinsSchema>) {
  const { name, ref, target } = expectHandle(where, test, "corpus");
  const terms = expectTermList(where, given, name, target.language);
  const corpora = [seenIn ?? []].flat().map(trainingPart);
  const sides = corpora.map((corpus) => {
    const side = (["target", "source"] as const).find((own) => isVarietyOf(corpus[own].language, terms.source));
    if (!side) throw new UserError(`${where}: ${corpus.name} in "seenIn" has no ${terms.source} side.`);
    return side;
  });
  const inputs = { corpus: [ref], dictionary: [terms.ref], seenIn: corpora.map((corpus) => corpus.ref) };
  const output = addStep("twins", name, { sides }, inputs);
  return {
    variety: { ...test, name: `${name}-variety`, ref: output("variety") },
    standard: {
      ...test,
      name: `${name}-standard`,
      ref: output("standard"),
      target: { ...target, language: terms.target },
    },
    cases: output("cases"),
  };
}

/** Mines the test pairs whose reference holds a variety term, and makes their twins with the standard word. */
export function twins(test: Corpus, terms: Dictionary, options?: z.input<typeof twinsSchema>): Twins {
  const { variety, standard } = planTwins("twins", test, terms, parseOptions("twins", twinsSchema, options));
  return { variety, standard };
}

/** Counts how often each system writes the variety's terms or the standard ones, and which twin it finds likelier. */
export function contrast(
  systems: NamedSystems,
  test: Corpus,
  terms: Dictionary,
  options?: z.input<typeof contrastSchema>,
): Comparison {
  const { name = "", note, seenIn, letters, ...search } = parseOptions("contrast", contrastSchema, options);
  const where = labelOf("contrast", name);
  const mined = planTwins(where, test, terms, { seenIn });
  const trial = planTrial(where, systems, test, search);
  const scores = trial.lists.flatMap((members, index) =>
    (["variety", "standard"] as const).map((twin) => [
      `${twin}.${index}`,
      members.every(({ score }) => score) ? members.map((member) => member.score!(mined[twin])) : [],
    ]),
  );
  const output = addStep(
    "contrast",
    name,
    { ...trial.options, note, letters: [...new Set([letters].flat())] },
    { ...trial.inputs, dictionary: [terms.ref], cases: [mined.cases], ...Object.fromEntries(scores) },
  );
  return { type: "comparison", ref: output("terms") };
}
