import { concat, exclude, filter, normalize, split, subwords, train } from "kunar";
import { expect, test } from "vitest";
import { corpus, planOf, splits, stepOf } from "./support.ts";

const learning = (textOf, heldOut = { dev: 10, test: 10 }) =>
  planOf(() => {
    const urdu = split(filter(corpus()), heldOut);
    train("a", urdu, { vocabulary: subwords(textOf(urdu)) });
  });

test.each([
  ["the corpus before its split", () => filter(corpus())],
  ["another branch of the same files", () => normalize(corpus())],
  ["a join that holds them", () => concat([corpus("more"), corpus()])],
])("a vocabulary cannot be learnt from %s", (_, textOf) => {
  expect(() => learning(textOf)).toThrow('it would learn from the test rows of "split urdu"');
});

test("a vocabulary can be learnt from text that the test rows are not in", () => {
  for (const textOf of [(urdu) => urdu, (urdu) => exclude(corpus(), [urdu]), () => corpus("more")]) {
    expect(stepOf(learning(textOf), "a").kind).toBe("train");
  }
  expect(
    stepOf(
      learning(() => corpus(), { dev: 10 }),
      "a",
    ).kind,
  ).toBe("train");
});

const mixing = (other) => planOf(() => train("a", splits(), { mix: [{ data: other(), weight: 3 }] }));

test("a mixed corpus is encoded, weighed, and part of the vocabulary's text", () => {
  const plan = mixing(() => corpus("hindi", "hi"));
  expect(stepOf(plan, "a")).toMatchObject({ options: { weights: [1, 3] }, inputs: { tokens: { length: 2 } } });
  expect(stepOf(plan, "subwords-urdu+hindi").inputs.corpora).toHaveLength(2);
});

test("a mixed corpus must fit the main one", () => {
  expect(() => mixing(() => corpus("back", "en", "ur"))).toThrow('urdu translates into en, but back in "mix" into ur');
  expect(() => mixing(() => normalize(corpus("more")))).toThrow("was normalised or transliterated differently");
});
