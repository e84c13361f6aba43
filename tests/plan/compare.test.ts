import { compare, ensemble, model, normalize, split, train, transliterate } from "kunar";
import { expect, test } from "vitest";
import { corpus, planOf, splits, stepOf } from "./support.ts";

const prepared = (prepare) => split(prepare(corpus()), { dev: 10, test: 10 });
const romanised = () => prepared((data) => transliterate(data, { side: "both" }));

test("each member of a list translates each test set", () => {
  const plan = planOf(() => {
    const data = splits();
    const seeds = [1, 2].map((seed) => train(`seed-${seed}`, data, { seed }));
    return compare({ seeds, one: train("one", data) }, { dev: data.dev, test: data.test });
  });
  const { options, inputs } = stepOf(plan, "compare");
  expect(options).toMatchObject({ systems: ["seeds", "one"], members: [2, 1] });
  const translators = inputs.translations.map(({ step }) => stepOf(plan, step).inputs.model[0].step);
  expect(translators).toEqual(["seed-1", "seed-2", "one", "seed-1", "seed-2", "one"]);
});

test.each([
  ["the list of models is empty", () => []],
  ["the list has one model twice", () => Array(2).fill(train("a", splits()))],
  ["a was trained on transliterated targets", () => train("a", romanised())],
  ["b was trained on transliterated targets", () => train("b", romanised(), { from: model("run/parent") })],
  ["c+0 was trained on transliterated targets", () => ensemble([train("c", romanised())])],
])("refuses: %s", (message, system) => {
  expect(() => planOf(() => compare({ system: system() }, corpus()))).toThrow(message);
});

test.each([
  ["target", false, ["a"]],
  ["target", true, undefined],
  ["source", false, undefined],
])("a lower-cased %s with lowercase: %s is noted for %j", (side, lowercase, noted) => {
  const data = () => prepared((data) => transliterate(normalize(data, { lowercase: side })));
  const plan = planOf(() => compare({ a: train("a", data()) }, corpus(), { lowercase }));
  expect(stepOf(plan, "compare").options.lowercased).toEqual(noted);
});
