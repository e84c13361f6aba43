import { compare, concat, pairs, split, tag, train, transliterate } from "kunar";
import { expect, test } from "vitest";
import { runPlan } from "../support/run-plan.ts";
import { allRows } from "../support/step.ts";
import { corpus, planOf, splits } from "./support.ts";

const into = (target) => corpus(`to-${target}`, "fr", target);

test.each([
  [
    "to-en is fr-en, but to-es is fr-es",
    () => [tag(into("de"), "<a>"), tag(into("en"), "<b>"), tag(into("es"), "<b>")],
  ],
  ["to-en is fr-en, but to-es is fr-es", () => [tag(into("de"), "<a>"), into("en"), into("es")]],
  [
    "the fr text of to-de and the ur text of urdu was normalised or transliterated differently",
    () => [tag(into("de"), "<de>"), tag(transliterate(corpus()), "<en>")],
  ],
])("corpora that one model could not serve are refused: %s", (message, corpora) => {
  expect(() => planOf(() => concat(corpora()))).toThrow(message);
});

test("without a tag, a model writes the language of its untagged rows", () => {
  const scoredOn = (target) => () => {
    const data = concat([tag(splits("to-de", "fr", "de"), "<de>"), splits("to-en", "fr", "en")]);
    compare({ model: train("model", data) }, into(target));
  };
  expect(planOf(scoredOn("en")).steps.at(-1).kind).toBe("compare");
  expect(() => planOf(scoredOn("de"))).toThrow("translates into en");
});

test("no part of joined splits repeats another", async () => {
  const { handles, folderOf } = await runPlan(() => {
    const rows = (...words) =>
      pairs(
        words.map((word) => [word, `${word} too`]),
        { source: "fr", target: "de" },
      );
    return concat([
      split(rows("a", "y", "z"), { dev: rows("b", "z2"), test: rows("c") }),
      split(rows("x", "c"), { dev: rows("y"), test: rows("z", "z2") }),
    ]);
  });
  const sourcesOf = async (part) => (await allRows(folderOf(handles[part]))).map(({ source }) => source).join(" ");
  expect(await Promise.all(["train", "dev", "test"].map(sourcesOf))).toEqual(["a x", "b y", "c z z2"]);
});
