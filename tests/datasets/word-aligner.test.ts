import fc from "fast-check";
import { expect, test } from "vitest";
import { Sentences } from "../../datasets/word-alignment/sentences.ts";
import { growDiagFinalAnd } from "../../datasets/word-alignment/symmetrize.ts";
import { longestSentence, WordAligner } from "../../datasets/word-alignment/word-aligner.ts";
import { seededRandom, shuffle } from "../../tensor/random.ts";
import { joinWords, splitWords } from "../../text/words.ts";

function alignAll(pairs) {
  const [sources, targets] = [new Sentences(), new Sentences()];
  for (const { source, target } of pairs) {
    sources.add(source);
    targets.add(target);
  }
  const aligner = new WordAligner(sources, targets);
  const links = pairs.map((_, pair) => aligner.align(sources.at(pair), targets.at(pair)));
  return { aligner, sources, targets, links };
}

/** Words of Zipfian frequency. Every tenth becomes two words, and the target has particles that translate nothing. */
function generate(count, reorder) {
  const random = seededRandom(7);
  const drawWord = () => Math.floor(1000 ** (random(1e6) / 1e6));
  return Array.from({ length: count }, () => {
    const words = [...new Set(Array.from({ length: 4 + random(12) }, drawWord))];
    const phrases = words.map((word, from) =>
      (word % 10 === 0 ? [`t${word}`, `u${word}`] : [`t${word}`]).map((text) => ({ text, from })),
    );
    const target = reorder(phrases, random).flatMap((phrase) =>
      random(10) === 0 ? [{ text: `particle${random(3)}` }, ...phrase] : phrase,
    );
    return {
      source: words.map((word) => `s${word}`),
      target: target.map(({ text }) => text),
      known: target.flatMap(({ from }, to) => (from === undefined ? [] : [`${from},${to}`])),
    };
  });
}

test.each([
  ["the same order", (phrases) => phrases, [8, 14]],
  ["the second word moved to the end", ([first, verb, ...rest]) => [first, ...rest, verb ?? []], [2, 12]],
  ["free order", shuffle, [0, 1]],
])("finds known links with %s, and learns how much order matters", (_, reorder, [low, high]) => {
  const pairs = generate(2000, reorder);
  const { aligner, links } = alignAll(pairs);
  const right = links.flatMap((found, pair) => found.filter((link) => pairs[pair].known.includes(link.join())));
  expect(right.length / links.flat().length).toBeGreaterThan(0.98);
  expect(right.length / pairs.flatMap(({ known }) => known).length).toBeGreaterThan(0.98);
  expect(aligner.tension).toBeGreaterThanOrEqual(low);
  expect(aligner.tension).toBeLessThanOrEqual(high);
});

test("aligns a new pair, leaves its unknown words alone, and gives translation probabilities", () => {
  const { aligner, sources, targets } = alignAll(generate(500, shuffle));
  const numbers = (side, text) => Int32Array.from(text.split(" "), (word) => side.numberOf(word));
  expect(aligner.align(numbers(sources, "s1 new s2"), numbers(targets, "t2 unseen t1")).join(" ")).toBe("0,2 2,0");
  const chances = targets.words.map((_, target) => aligner.probability(sources.numberOf("s1"), target));
  expect(chances[targets.numberOf("t1")]).toBeGreaterThan(0.9);
  expect(chances.reduce((sum, chance) => sum + chance)).toBeCloseTo(1);
});

test("an empty or overlong side gives no links and harms no other pair", () => {
  const long = Array(longestSentence + 1).fill("a");
  const pairs = [[], long, ["a"]].map((source) => ({ source, target: ["x"] }));
  expect(alignAll(pairs).links).toEqual([[], [], [[0, 0]]]);
});

test("any corpus gives the same links twice, each once and inside its pair", () => {
  const sentence = fc.array(fc.constantFrom(..."abcdef"), { maxLength: 8 });
  const corpus = fc.array(fc.record({ source: sentence, target: sentence }), { maxLength: 10 });
  const property = fc.property(corpus, (pairs) => {
    const { aligner, links } = alignAll(pairs);
    expect(aligner.tension).not.toBeNaN();
    expect(alignAll(pairs).links).toEqual(links);
    for (const [pair, { source, target }] of pairs.entries()) {
      const inside = links[pair].filter(([from, to]) => from in source && to in target);
      expect(new Set(inside.map(String)).size).toBe(links[pair].length);
    }
  });
  fc.assert(property, { numRuns: 40 });
});

test.each([
  ["keeps what both directions have", [1, 0], [1, 0], "0,1 1,0"],
  ["grows along a chain of neighbours", [0], [0, 0, 0], "0,0 0,1 0,2"],
  ["adds no distant link to a word that has one", [0], [0, -1, 0], "0,0"],
  ["adds a distant link between two free words", [0, -1, 3], [0, -1, -1, -1], "0,0 2,3"],
  ["grows in both directions", [0, 1, 1], [0, 1, 1], "0,0 1,1 1,2 2,1"],
])("symmetrising %s", (_, targetOf, sourceOf, links) => {
  expect(growDiagFinalAnd(targetOf, sourceOf).join(" ")).toBe(links);
});

test.each([
  ["It's 3.5 (well-known), no?", "It's|3.5|(|well-known|)|,|no|?"],
  ["یہ کِتاب ہے۔", "یہ|کِتاب|ہے|۔"],
  ["我爱你。", "我|爱|你|。"],
  ["བོད་སྐད།", "བོད|་|སྐད|།"],
])("%s divides into words and joins again", (text, words) => {
  expect(splitWords(text).join("|")).toBe(words);
  expect(joinWords(splitWords(text))).toBe(text);
});

test("dividing into words loses only spaces", () => {
  const property = fc.property(fc.string({ unit: "binary" }), (text) => {
    expect(splitWords(text).join("")).toBe(text.replace(/\s/g, ""));
  });
  fc.assert(property);
});
