import {
  asPairs,
  compare,
  concat,
  coverage,
  dictionary,
  exclude,
  filter,
  induceDictionary,
  mergeDictionaries,
  outputOf,
  pivot,
  read,
  sample,
  segmenter,
  split,
  train,
} from "kunar";
import { describe, expect, it } from "vitest";
import { corpus, namesOf, planOf, splits, stepOf } from "./support.ts";

const words = (source = "ur", target = "en", name = undefined) => dictionary("words.tsv", { source, target, name });

describe("planning dictionaries", () => {
  it("reverses what runs the other way, and tells namesakes apart", () => {
    const plan = planOf(() =>
      mergeDictionaries([words(), words("en", "ur"), dictionary([["a", "b"]], { source: "ur", target: "en" })]),
    );
    const { options, inputs } = stepOf(plan, "merge-ur-en");
    expect(options.names).toEqual(["ur-en", "en-ur", "ur-en 2"]);
    expect(inputs.dictionaries[1].step).toBe("invert-en-ur");
  });

  it("pivots through a model by translating the glosses", () => {
    planOf(() => {
      const result = pivot(words(), train("german", splits("news", "en", "de")), { beam: 1 });
      expect([result.source, result.target]).toEqual(["ur", "de"]);
    });
    expect(namesOf(() => pivot(words(), outputOf("de.txt"), { target: "de" }))).toEqual([
      "dictionary-ur-en",
      "glosses-ur-en",
      "output-de.txt",
      "pivot-ur-en",
    ]);
  });

  it.each([
    [() => dictionary([], { source: "ur", target: "en" }), "the first argument must be"],
    [() => dictionary([["a", "b"], ["c"]], { source: "ur", target: "en" }), "entry 2 is not"],
    [() => dictionary("a.tsv", { source: "ur", target: "en", separator: ";" }), 'Did you mean "separators"'],
    [() => mergeDictionaries([words(), words("ur", "de")]), "ur-de is ur-de"],
    [() => pivot(words(), words("de", "fr")), "its translations are en"],
    [() => pivot(words(), outputOf("de.txt")), 'as "target"'],
    [() => pivot(words(), train("english", splits())), "translates into en"],
    [() => coverage(words(), corpus("news", "de", "fr")), "has neither"],
    [() => induceDictionary(corpus(), { segmenter: "jieba" }), "give a segmenter"],
  ])("refuses wrong wiring %#", (body, message) => {
    expect(() => planOf(body)).toThrow(message);
  });
});

describe("an induced dictionary never sees dev or test", () => {
  const sizes = { dev: 10, test: 10 };
  it("nor does the segmenter that finds its words", () => {
    expect(() => planOf(() => induceDictionary(splits(), { segmenter: segmenter(corpus()) }))).toThrow("test rows");
  });

  const modelWith = (entries, data) => train("model", { ...data, train: concat([data.train, asPairs(entries)]) });

  it.each(
    Object.entries({
      "a test part": () => induceDictionary(splits().test),
      "a dev part, joined to other rows": () => induceDictionary(concat([corpus("more"), filter(splits().dev)])),
      "rows that are split later": () => [induceDictionary(corpus()), splits()],
      "rows that only dev is drawn from": () => [induceDictionary(corpus()), split(corpus(), { dev: 10 })],
      "the whole of a sample that is split": () => [
        induceDictionary(corpus()),
        split(sample(corpus(), { size: 99 }), sizes),
      ],
      "rows that are split after an exclude": () => [
        induceDictionary(corpus()),
        split(exclude(corpus(), [corpus("other")]), sizes),
      ],
      "rows cleared of another split": () => [induceDictionary(exclude(corpus(), [splits("other")])), splits()],
      "a training part that is split again": () => [induceDictionary(splits()), split(splits().train, sizes)],
      "the user's own test corpus": () => [
        induceDictionary(corpus("own")),
        split(corpus(), { dev: 10, test: corpus("own") }),
      ],
      "the same files, read the other way": () => [
        induceDictionary(read("urdu.*", { source: "en", target: "ur" })),
        splits(),
      ],
      "another split of the rows that it is tested on": () =>
        compare(
          { model: modelWith(induceDictionary(split(corpus(), { ...sizes, seed: 2 })), splits()) },
          splits().test,
        ),
    }),
  )("refuses %s", (_, body) => {
    expect(() => planOf(body)).toThrow(/^induce \S+: it would learn from the (dev|test) rows of/);
  });

  it.each(
    Object.entries({
      "a corpus that is never split": () => [induceDictionary(corpus("other")), splits()],
      "a whole corpus beside the user's own dev": () => [
        induceDictionary(corpus()),
        split(corpus(), { dev: corpus("own") }),
      ],
      "a training part, of which a sample is trained on": () =>
        compare({ model: modelWith(induceDictionary(splits()), sample(splits(), { size: 9 })) }, splits().test),
      "rows cleared of the split": () =>
        induceDictionary(exclude(corpus(), [split(sample(corpus(), { size: 99 }), sizes)])),
      "one split for each seed": () => [1, 2].map((seed) => induceDictionary(split(corpus(), { ...sizes, seed }))),
    }),
  )("takes %s", (_, body) => {
    expect(planOf(body).steps.some(({ kind }) => kind === "induce")).toBe(true);
  });
});
