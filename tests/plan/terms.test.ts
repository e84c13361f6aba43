import {
  chooseTerms,
  compare,
  contrast,
  dictionary,
  replaceTerms,
  sample,
  terminology,
  train,
  twins,
  withhold,
  wordForWord,
} from "kunar";
import { expect, test } from "vitest";
import { isVarietyOf } from "../../plan/languages.ts";
import { corpus, planOf, splits, stepOf } from "./support.ts";

const listOf = (source, target) => dictionary([["a", "b"]], { source, target });
const helvetisms = () => listOf("de-CH", "de");
const law = () => splits("law", "fr", "de-CH");
const german = () => train("german", splits("news", "fr", "de"));

test.each([
  ["de", "de-CH", true],
  ["pt_BR", "pt-PT", true],
  ["zh-Hant-TW", "zh_Hant", true],
  ["de-1901", "de", true],
  ["zh-Hans", "zh-Hant", false],
  ["de", "gsw", false],
])("%s and %s differ only in variety: %s", (a, b, expected) => {
  expect(isVarietyOf(a, b)).toBe(expected);
});

test("compare and contrast share translations, and only models score twins", () => {
  const plan = planOf(() => {
    const systems = { german: german(), rules: replaceTerms(german(), helvetisms()) };
    expect(systems.rules).toMatchObject({ targetLanguage: "de-CH", seen: systems.german.seen });
    return [compare(systems, law().test), contrast(systems, law().test, helvetisms())];
  });
  const { inputs } = stepOf(plan, "contrast");
  expect(inputs.translations).toEqual(stepOf(plan, "compare").inputs.translations);
  expect(plan.steps.filter(({ kind }) => kind === "translate")).toHaveLength(1);
  expect([inputs["standard.0"].length, inputs["standard.1"].length]).toEqual([1, 0]);
});

test("a dictionary serves both directions, and withhold leaves dev and test alone", () => {
  const plan = planOf(() => {
    const [data, terms] = [splits("sutras", "zh", "bo"), listOf("bo", "zh")];
    const fewer = withhold(data, chooseTerms(terms, data.test));
    expect([fewer.dev, fewer.test]).toEqual([data.dev, data.test]);
    return terminology({ a: train("a", fewer) }, data.test, terms, { seenIn: [fewer, corpus("more", "bo", "zh")] });
  });
  expect(stepOf(plan, "terminology").options).toMatchObject({ reversed: true, seenInReversed: [true, false] });
  expect(stepOf(plan, "withhold-sutras").options).toEqual({ reversed: true });
});

test.each([
  ["A term list goes from a variety to its standard language", () => twins(law().test, listOf("fr", "de"))],
  ["but urdu has en targets", () => twins(corpus(), helvetisms())],
  ['urdu in "seenIn" has no de-CH side', () => twins(law().test, helvetisms(), { seenIn: corpus() })],
  ["Choose its .train, .dev or .test", () => contrast({ german: german() }, law(), helvetisms())],
  ["name the systems", () => terminology(german(), law().test, listOf("fr", "de"))],
  ["urdu is ur-en, but bo-zh is bo-zh", () => withhold(corpus(), listOf("bo", "zh"))],
  ['need "seenIn"', () => chooseTerms(listOf("ur", "en"), corpus(), { maxPairs: 5 })],
  ['Did you mean "german"?', () => compare({ german: german() }, law().test, { curve: { ours: ["germen"] } })],
  ["so it has no training size", () => compare({ word: wordForWord(law()) }, law().test, { curve: true })],
])("refuses: %s", (message, body) => {
  expect(() => planOf(body)).toThrow(message);
});

test("a curve names its systems, and leaves no trace unless asked for", () => {
  const optionsWith = (curve) => {
    const models = () =>
      Object.fromEntries([5, 9].map((size) => [`n${size}`, train(`n${size}`, sample(law(), { size }))]));
    return stepOf(
      planOf(() => compare(models(), law().test, { curve })),
      "compare",
    ).options;
  };
  expect(optionsWith(true).curve).toEqual({ "": ["n5", "n9"] });
  expect(optionsWith(false)).not.toHaveProperty("curve");
});
