import { mapVectors, read, readVectors, split, subwords, wordVectors } from "kunar";
import { expect, test } from "vitest";
import { collectSteps } from "../../plan/builder.ts";

const splits = () => split(read("a", { source: "fr", target: "de" }), { dev: 1, test: 1 });
const text = () => read("b", { language: "de-CH" });

test("vectors learn from a split's training part, and remember all the text behind them", () => {
  const steps = collectSteps(() => {
    const standard = wordVectors(splits(), { dimensions: 30, vocabulary: subwords(splits()) });
    const variety = wordVectors(text(), { from: standard });
    expect(standard.seen).toEqual([splits().train.ref]);
    expect(variety).toMatchObject({ dimensions: 30, seen: [splits().train.ref, text().ref] });
    const mapped = mapVectors(readVectors("data/cc.de.vec.gz"), { onto: variety });
    expect(mapped).toMatchObject({ name: "cc.de", dimensions: 30, seen: variety.seen });
  });
  expect(steps.filter(({ kind }) => kind === "wordVectors").map(({ options }) => options.minCount)).toEqual([1, 5]);
});

test.each([
  [() => wordVectors([]), "is empty"],
  [() => wordVectors(text(), { dim: 3 }), 'unknown option "dim"'],
  [() => wordVectors(text(), { ngrams: [6, 3] }), "the shorter length comes first"],
  [() => wordVectors(text(), { from: text() }), 'option "from": expected word vectors'],
  [() => wordVectors(text(), { from: wordVectors(text()), dimensions: 5 }), "of 5 and of 100 dimensions"],
  [() => mapVectors(wordVectors(text()), {}), '"onto"'],
  [() => mapVectors(wordVectors(text(), { dimensions: 5 }), { onto: wordVectors(text()) }), "do not fit"],
  [() => readVectors(), "must be a path"],
])("%s is refused while planning", (body, message) => {
  expect(() => collectSteps(body)).toThrow(message);
});
