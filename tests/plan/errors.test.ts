import * as kunar from "kunar";
import { expect, test } from "vitest";
import { UserError } from "../../plan/errors.ts";
import { corpus, namesOf, planOf, splits } from "./support.ts";

const { compare, concat, exclude, experiment, filter, model, normalize, pairs } = kunar;
const { read, sample, split, subwords, train, transliterate } = kunar;

const languages = { source: "ur", target: "en" };
const parent = () => train("parent", splits("hindi", "hi"), { layers: 2 });

test.each([
  ['train a: unknown option "dropuot". Did you mean "dropout"?', () => train("a", splits(), { dropuot: 0.1 })],
  ['sample urdu: unknown option "fraction". Choose from: size, seed.', () => sample(corpus(), { fraction: 0.5 })],
  ['split urdu: "dev" is required', () => split(corpus(), {})],
  ['split urdu: option "dev" cannot be -1: give a number of rows, or a corpus.', () => split(corpus(), { dev: -1 })],
  ['train a: option "schedule" cannot be "cosine"', () => train("a", splits(), { schedule: "cosine" })],
  ['train a: option "maxSteps" cannot be Infinity', () => train("a", splits(), { maxSteps: Infinity })],
  ['train a: option "from": give the result of train() or model().', () => train("a", splits(), { from: parent })],
  ["filter urdu: the options must be an object.", () => filter(corpus(), true)],
  ['train: "my model" is no name', () => train("my model", splits())],
  ["train: the first argument must be a name", () => train(splits())],
  ['train a: another step is called "a".', () => [1, 2].map((seed) => train("a", splits(), { seed }))],
  ["train a: expected the result of split(), but got a corpus.", () => train("a", corpus())],
  [
    "filter: expected a corpus or monolingual text, but got the result of split(). Choose its .train",
    () => filter(splits()),
  ],
  [
    "exclude urdu: expected a corpus or monolingual text or the result of split(), but got undefined.",
    () => exclude(corpus()),
  ],
  ["read: the first argument must be a path", () => read([], languages)],
  ['read a: option "source" cannot be "u r": use a language code', () => read("a", { ...languages, source: "u r" })],
  ["pairs ur-en: row 2 is not two strings.", () => pairs([["a", "b"], ["c"]], languages)],
  ['model: expected "RUN/STEP"', () => model("")],
  ["subwords: the list of corpora is empty.", () => subwords([])],
  ["concat: the list of corpora is empty.", () => concat([])],
  ["concat urdu: urdu is ur-en, but hindi is hi-en.", () => concat([corpus(), corpus("hindi", "hi")])],
  ["split urdu: urdu is ur-en, but hindi is hi-en.", () => split(corpus(), { dev: corpus("hindi", "hi") })],
  [
    "concat a: the ur text of a and of b was normalised or transliterated differently.",
    () => concat([corpus("a"), transliterate(corpus("b"))]),
  ],
  [
    "concat a: the en text of a and of b was normalised or transliterated differently.",
    () => concat([normalize(corpus("a")), normalize(corpus("b"), { lowercase: "target" })]),
  ],
  ['train a: "heads" (3) must divide "width" (256).', () => train("a", splits(), { heads: 3, width: 256 })],
  ['train a: "inherit" needs a parent.', () => train("a", splits(), { inherit: true })],
  ['train a: "layers" is 6, but its parent has 2.', () => train("a", splits(), { from: parent(), layers: 6 })],
  [
    'train a: its vocabulary (subwords-urdu) does not fit its parent "parent"',
    () => train("a", splits(), { from: parent(), vocabulary: subwords(splits()) }),
  ],
  [
    'train a: "layers" is 6, but its parent\'s shape is sized from the data.',
    () => train("a", splits(), { from: train("parent", splits()), layers: 6 }),
  ],
  ["compare: name the systems", () => compare([parent()], corpus())],
  ['compare, "a": expected a model or a system, but got a corpus.', () => compare({ a: corpus() }, corpus())],
  ["compare: expected a corpus, but got the result of split().", () => compare({ a: parent() }, splits())],
  [
    "compare: parent translates into en, but news has de references.",
    () => compare({ a: parent() }, { news: corpus("urdu", "ur", "de") }),
  ],
  ["experiment trial has no steps.", () => {}],
  ["experiment trial: its function cannot be async.", async () => corpus()],
])("%s", (message, body) => {
  expect(() => planOf(body)).toThrow(message);
  expect(() => planOf(body)).toThrow(UserError);
});

test("a step outside an experiment is refused, also after a failed plan", () => {
  expect(() => planOf(() => concat([]))).toThrow(UserError);
  expect(() => corpus()).toThrow("read() was called outside an experiment.");
});

test("an experiment needs a function, and has only the parameters that it declares", () => {
  expect(() => experiment("trial", {})).toThrow("experiment trial: the last argument must be a function.");
  expect(() => experiment("trial", () => corpus()).plan({ size: "1" })).toThrow('"size". There are none.');
});

test("a child may repeat its parent's shape and vocabulary", () => {
  const body = () => {
    const shape = { layers: 2, vocabulary: subwords(splits()) };
    const child = train("child", splits(), { ...shape, from: train("parent", splits("hindi", "hi"), shape) });
    return train("grandchild", splits(), { ...shape, from: child });
  };
  expect(namesOf(body)).toContain("grandchild");
});
