import {
  backTranslate,
  compare,
  concat,
  dictionary,
  filter,
  mixedFineTune,
  normalize,
  pretrain,
  read,
  reverse,
  subwords,
  tag,
  train,
  trainWithBackTranslation,
  wordVectors,
} from "kunar";
import { expect, test } from "vitest";
import { corpus, planOf, splits, stepOf } from "./support.ts";

const [german, swiss, english] = ["de", "de-CH", "en"].map((target) => () => splits(`to-${target}`, "fr", target));
const both = () => concat([tag(german(), "<de>"), tag(swiss(), "<ch>")]);
const text = (language = "de") => read(`mono.${language}`, { language });
const backward = () => train("backward", reverse(german()));
const entries = () => dictionary([["un", "eins"]], { source: "fr", target: "de" });
const trainingsOf = (plan) => plan.steps.filter(({ kind }) => kind === "train").map(({ name }) => name);

test.each([
  ["several tags (<de>, <ch>). Choose one", () => compare({ model: train("model", both()) }, german().test)],
  ['no tag "<CH>". Did you mean "<ch>"?', () => tag(train("model", both()), "<CH>")],
  ['lacks the tag "<de>"', () => train("model", both(), { vocabulary: subwords(german()) })],
  ["cannot be a tag", () => tag(corpus(), "two words")],
  ["Tag it afterwards", () => normalize(tag(corpus(), "<a>"))],
  ["Tag it afterwards", () => filter(tag(corpus(), "<a>"))],
  ["Tag it afterwards", () => reverse(tag(corpus(), "<a>"))],
  ["give each its own tag()", () => train("model", german(), { mix: [{ data: english() }] })],
  [
    "give each its own tag()",
    () =>
      train("model", tag(german(), "<a>"), { mix: [swiss(), english()].map((data) => ({ data: tag(data, "<b>") })) }),
  ],
  ["would learn from the test rows", () => [wordVectors(corpus()), splits()]],
  ["is fr-de, but to-en is fr-en", () => concat([tag(german(), "<a>"), tag(english(), "<a>")])],
  ["Train a model on reverse()", () => backTranslate(train("forward", german()), text())],
  ["must end in de", () => ((model) => backTranslate(model, text(), { roundTrip: { through: model } }))(backward())],
  ['need "sourceText"', () => trainWithBackTranslation("model", german(), { targetText: text(), rounds: 2 })],
  [
    "have 100 dimensions, but the embeddings 64",
    () => train("a", german(), { width: 64, embeddings: wordVectors(german()) }),
  ],
  [
    '"encoderLayers" is 3, but its parent has 2',
    () => train("b", swiss(), { from: train("a", german(), { layers: 2 }), encoderLayers: 3 }),
  ],
  ['needs a "dictionary"', () => pretrain("a", text(), { noise: "mixed" })],
  ["no text is in either", () => pretrain("a", text("bo"), { dictionary: entries() })],
  ["more than 1", () => pretrain("a", text(), { noise: { mask: 0.6, delete: 0.6 } })],
  ["pre-trained on en", () => train("b", splits(), { from: pretrain("a", text("bo")), rehearse: true })],
])("a plan is refused with: %s", (message, body) => {
  expect(() => planOf(body)).toThrow(message);
});

test("one model serves two languages, each under its tag", () => {
  const scoredOn = (test) => () => {
    const model = train("model", tag(german(), "<de>"), { mix: [{ data: tag(english(), "<en>") }] });
    compare({ model: tag(model, "<en>") }, test().test);
  };
  const { source, target } = stepOf(planOf(scoredOn(english)), "model").options.sides;
  expect([source.defaultTag, target.byTag]).toEqual(["<de>", { "<de>": "de", "<en>": "en" }]);
  expect(() => planOf(scoredOn(german))).toThrow("translates into en");
});

test("the tag of synthetic rows is not put before new text", () => {
  const plan = planOf(() => {
    const real = tag(german(), "<de>");
    const synthetic = tag(backTranslate(backward(), text(), { tag: "<bt>" }), "<de>");
    train("model", { ...real, train: concat([synthetic, real.train]) });
  });
  expect(stepOf(plan, "model").options.sides.source).toMatchObject({ tags: ["<bt>", "<de>"], defaultTag: "<de>" });
});

test("each round of back-translation is taught by the one before", () => {
  const plan = planOf(() =>
    trainWithBackTranslation("m", german(), { targetText: text(), sourceText: text("fr"), rounds: 2 }),
  );
  expect(trainingsOf(plan)).toEqual(["m-backward-1", "m-1", "m-backward-2", "m"]);
  const teachers = plan.steps.filter(({ kind }) => kind === "translate").map(({ inputs }) => inputs.model[0].step);
  expect(teachers).toEqual(["m-backward-1", "m-1", "m-backward-2"]);
});

test("mixed fine-tuning trains on both corpora by weight, and then on one", () => {
  const plan = planOf(() =>
    mixedFineTune("m", swiss(), { from: train("a", german()), general: german(), weight: 2, thenAlone: {} }),
  );
  expect(["m-mixed", "m"].map((name) => stepOf(plan, name).options.weights)).toEqual([[1, 2], [1]]);
});
