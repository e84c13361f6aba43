import { normalize, pairs, read, subwords, transliterate } from "kunar";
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
