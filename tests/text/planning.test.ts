import { normalize, pairs, read, segmenter, subwords, targetOnly, transliterate } from "kunar";
import { expect, test } from "vitest";
import { collectSteps } from "../../plan/builder.ts";

const corpus = () => pairs([["a", "b"]], { source: "fr", target: "de" });
const text = (language) => read(`${language}.txt`, { name: language, language });

test("monolingual text is rewritten as a source, and stays text", () => {
  let result = {};
  const steps = collectSteps(() => {
    result = transliterate(normalize(text("hi"), { indic: true }), { table: { a: "b" } });
  });
  const stages = [
    { kind: "normalize", language: "hi", rules: ["indic"] },
    { kind: "transliterate", scheme: "standard", table: { a: "b" } },
  ];
  expect(steps.slice(1).map(({ options }) => options)).toEqual(stages.map((source) => ({ source })));
  expect(result).toMatchObject({ type: "text", source: { pipeline: stages } });
  expect(result).not.toHaveProperty("target");
});

test("monolingual text goes to the vocabulary of its language", () => {
  const { inputs } = collectSteps(() => subwords([corpus(), text("de-CH"), text("fr")], { shared: false })).at(-1);
  expect(inputs).toMatchObject({ sourceTexts: [{ step: "read-fr" }], targetTexts: [{ step: "read-de-CH" }] });
});

test.each([
  ['option "lowercase" cannot be "target"', () => normalize(text("de"), { lowercase: "target" })],
  ['the scheme "none" needs a "table"', () => transliterate(corpus(), { scheme: "none" })],
  ['option "table": an empty key', () => transliterate(corpus(), { table: { "": "a" } })],
  ['option "table.a" cannot be 1', () => transliterate(corpus(), { table: { a: 1 } })],
  ['two keys are "é" in NFC', () => transliterate(corpus(), { table: { é: "a", "e\u0301": "b" } })],
  ["a tag is one word", () => subwords(corpus(), { tags: ["<to de>"] })],
  ["that piece is reserved", () => subwords(corpus(), { tags: ["</s>"] })],
  ["leave no room", () => subwords(corpus(), { size: 300, tags: Array.from({ length: 40 }, (_, tag) => `<${tag}>`) })],
  ['no corpus has "pt" on either side', () => subwords([corpus(), text("pt")], { shared: false })],
])("the plan refuses with: %s", (message, body) => {
  expect(() => collectSteps(body)).toThrow(message);
});

const lastStep = (body) => collectSteps(body).at(-1);

test("a vocabulary takes its corpora's tags, and plans no option that was not given", () => {
  const tagged = (...tags) => ({ ...corpus(), source: { ...corpus().source, tags } });
  const { options } = lastStep(() => subwords([tagged("<2de>"), tagged("<2ch>", "<bt>")], { tags: ["<bt>"] }));
  expect(options.tags).toEqual(["<bt>", "<2ch>", "<2de>"]);
  const plain = lastStep(() => subwords(corpus(), { wholeWords: false }));
  expect(JSON.stringify(plain.options)).toBe('{"size":8000,"shared":true,"balance":false,"seed":1}');
  expect(Object.keys(plain.inputs)).toEqual(["corpora"]);
});

test("a vocabulary names its segmenter, and a target-only one the vocabulary that it is part of", () => {
  let [joint, part] = [];
  const steps = collectSteps(() => {
    joint = subwords(corpus(), { segmenter: segmenter([corpus(), text("de")]) });
    part = targetOnly(joint, [corpus(), text("de-CH")]);
  });
  expect(steps.find(({ kind }) => kind === "subwords").inputs.segmenter).toMatchObject([{ output: "segmenter" }]);
  expect(steps.at(-1).inputs).toMatchObject({ vocabulary: [joint.ref], targetTexts: [{ step: "read-de-CH" }] });
  expect(part.partOf).toEqual(joint.ref);
});

test.each([
  [() => subwords(corpus(), { minCount: 2 }), 'needs "wholeWords: true"'],
  [() => subwords(corpus(), { segmenter: corpus() }), "expected a segmenter"],
  [() => segmenter(corpus(), { dictionary: corpus() }), "expected a dictionary"],
  [() => segmenter([]), "is empty"],
  [() => targetOnly(subwords(corpus(), { shared: false }), corpus()), "one vocabulary for both sides"],
  [() => targetOnly(subwords(corpus()), [corpus(), text("fr")]), "are in de and fr"],
])("wrong wiring %# is refused", (body, message) => {
  expect(() => collectSteps(body)).toThrow(message);
});
