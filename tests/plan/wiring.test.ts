// Checks that span steps of several kinds.
import {
  align,
  alternate,
  asDocuments,
  dictionary,
  documents,
  induceDictionary,
  pivot,
  read,
  sharingWords,
  split,
  subwords,
  tag,
  train,
  trainWithBackTranslation,
} from "kunar";
import { describe, expect, test } from "vitest";
import { corpus, planOf, splits, stepOf } from "./support.ts";

const sizes = { dev: 10, test: 10 };

describe.each(Object.entries({ subwords, induceDictionary }))("%s", (_, learn) => {
  const reports = () => documents("reports", { source: "ur", target: "en" });

  test.each(
    Object.entries({
      "running text made of rows that are split": () => [learn(align(asDocuments(corpus()))), splits()],
      "another alignment of the same documents": () => [
        learn(align(reports(), { method: "dtw" })),
        split(align(reports()), sizes),
      ],
      "a half that is dealt otherwise": () => [
        learn(alternate(corpus(), { rows: 7 })[0]),
        split(alternate(corpus())[1], sizes),
      ],
    }),
  )("may not learn from %s", (_, body) => {
    expect(() => planOf(body)).toThrow(/it would learn from the (dev|test) rows/);
  });

  test("may learn from the half that is not split", () => {
    const body = () => {
      const [first, second] = alternate(corpus());
      return [learn(first), split(second, sizes)];
    };
    expect(() => planOf(body)).not.toThrow();
  });
});

test("a tag is not taken for a shared word", () => {
  expect(() => planOf(() => sharingWords(tag(corpus("hindi"), "<en>"), corpus()))).toThrow("Tag it afterwards");
});

test("a pivot's model must read the dictionary's translations", () => {
  const words = () => dictionary([["uma", "casa"]], { source: "tet", target: "pt" });
  expect(() => planOf(() => pivot(words(), train("model", splits())))).toThrow("are pt, but model reads ur");
});

test.each([true, false])("a backward model takes the given vocabulary only if it is shared (%s)", (shared) => {
  const plan = planOf(() => {
    const vocabulary = subwords(splits(), { size: 500, shared });
    trainWithBackTranslation("m", splits(), { targetText: read("mono", { language: "en" }), vocabulary });
  });
  const vocabularyOf = (name) => stepOf(plan, stepOf(plan, name).inputs.vocabulary[0].step).options;
  expect([vocabularyOf("m").size, vocabularyOf("m-backward-1").size]).toEqual([500, shared ? 500 : 8000]);
});
