import fc from "fast-check";
import { expect, test } from "vitest";
import { overlapStep } from "../../activities/steps/overlap.ts";
import { sharingWordsStep } from "../../activities/steps/sharing-words.ts";
import { findCut } from "../../datasets/loanwords.ts";
import { experiment, overlap, pairs, sharingWords, split } from "../../index.ts";
import { allRows, makeCorpus, runStep } from "../support/step.ts";

const corpusOf = (sources, rowsPerPart = 2) =>
  makeCorpus(
    sources.map((source) => [source, "uma escola"]),
    { rowsPerPart },
  );
const child = await corpusOf(["Hau ba escola, 12.", "Escola ho governo"]);

test("candidates are ranked by the child's words that their sources have", async () => {
  const candidates = [
    await corpusOf(["ho, 12."]),
    await corpusOf(["x", "y", "A ESCOLA", "o governo"]),
    await corpusOf([]),
  ];
  const { summary } = await runStep(overlapStep, {
    options: { names: ["it", "pt", "none"] },
    inputs: { child, candidates },
  });
  expect(summary.ranking).toMatchObject([
    { parent: "pt", types: 2 / 5, tokens: 3 / 6, examples: "escola governo" },
    { parent: "it", types: 1 / 5, tokens: 1 / 6 },
    { parent: "none", types: 0 },
  ]);
  expect(summary.text).toMatch(/^of 5 word types, pt has 40.0% \(50.0% of tokens\), it has/);
});

test("rows with a shared word are kept, at random or the richest, and the others say why not", async () => {
  const corpus = await corpusOf(["a escola fecha", "nada, 12.", "escola do governo", "o governo cai hoje cedo", "sim"]);
  const select = async (options) => {
    const { output, summary } = await runStep(sharingWordsStep, {
      options: { prefer: "random", seed: 1, ...options },
      inputs: { corpus, child },
    });
    return { kept: (await allRows(output("corpus"))).map(({ source }) => source), reasons: summary.reasons };
  };
  expect((await select({})).kept).toEqual(["a escola fecha", "escola do governo", "o governo cai hoje cedo"]);
  expect((await select({ size: 2 })).reasons).toEqual({ "no-shared-word": 2, "not-sampled": 1 });
  expect((await select({ size: 1, prefer: "richest" })).kept).toEqual(["escola do governo"]);
});

test("the cut keeps exactly as many rows as asked for, whatever the ties", () => {
  const property = fc.property(fc.array(fc.array(fc.nat(3))), fc.integer({ min: 1, max: 30 }), (parts, size) => {
    const { rank, ties } = findCut(
      parts.map((ranks) => () => Uint32Array.from(ranks)),
      size,
    );
    const kept = parts.flat().filter((other) => other > rank).length + ties.reduce((sum, count) => sum + count, 0);
    expect(kept).toBe(Math.min(size, parts.flat().filter(Boolean).length));
  });
  fc.assert(property, { numRuns: 30 });
});

test("only training parts are looked at", () => {
  const { steps } = experiment("e", () => {
    const [parent, small] = ["pt", "tet"].map((source) =>
      split(pairs([["a", "b"]], { source, target: "en" }), { dev: 0 }),
    );
    overlap(small, [parent]);
    expect(sharingWords(parent, small).dev).toBe(parent.dev);
  }).plan();
  const inputs = steps.slice(-2).flatMap((step) => Object.values(step.inputs).flat());
  expect(inputs.map(({ output }) => output)).toEqual(["train", "train", "train", "train"]);
});
