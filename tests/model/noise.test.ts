import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { annotate, packAnnotated, unpackAnnotated, WordKind } from "../../model/training/annotated-text.ts";
import { addNoise, noisyWords } from "../../model/training/noise.ts";
import { noiseSchema } from "../../plan/noise.ts";
import { seededRandom } from "../../tensor/random.ts";
import { learnTokenizer } from "../../text/subwords/learn.ts";
import { UNKNOWN_ID } from "../../text/subwords/pieces.ts";
import { countWords } from "../../text/subwords/words.ts";
import { TermFinder } from "../../text/terms.ts";

const [FIRST, STOP, INJECTED] = [100, 99, 9000];

/** Each word is one piece, which tells its place. */
const sentence = (length, terms = []) => ({
  words: Array.from({ length }, (_, place) => ({ ids: [FIRST + place], kind: WordKind.word })),
  terms,
});
const term = (first, end, isNoun = false) => ({ first, end, translations: [{ ids: [INJECTED + first], isNoun }] });
const noisy = (text, rates, seed) =>
  noisyWords(text, noiseSchema.parse(rates), seededRandom(seed)).flatMap(({ ids }) => Array.from(ids));
const isOriginal = (id) => id >= FIRST && id < INJECTED;
const meanOf = (measure) => Array.from({ length: 1500 }, (_, seed) => measure(seed)).reduce((a, b) => a + b) / 1500;

describe("each noise has its stated rate, in short sentences and long ones", () => {
  const cases = fc.tuple(
    fc.integer({ min: 3, max: 40 }),
    fc.integer({ min: 5, max: 50 }).map((percent) => percent / 100),
  );
  const holds = (measure) =>
    fc.assert(
      fc.property(cases, ([length, rate]) => {
        expect(Math.abs(meanOf((seed) => measure(length, rate, seed)) - rate)).toBeLessThan(0.04);
      }),
      { numRuns: 8 },
    );
  const shareOf = (ids, test, length) => ids.filter(test).length / length;

  test("masking", () =>
    holds((length, mask, seed) => shareOf(noisy(sentence(length), { mask }, seed), (id) => id === UNKNOWN_ID, length)));

  test("deletion", () =>
    holds((length, rate, seed) => 1 - noisy(sentence(length), { delete: rate }, seed).length / length));

  test("infilling", () =>
    holds((length, infill, seed) => 1 - shareOf(noisy(sentence(length), { infill }, seed), isOriginal, length)));

  test("rotation", () => holds((length, rotate, seed) => +(noisy(sentence(length), { rotate }, seed)[0] !== FIRST)));

  test("permutation, which leaves two sentences as they were half of the time", () =>
    holds((length, permute, seed) => {
      const words = sentence(length).words.toSpliced(1, 0, { ids: [STOP], kind: WordKind.stop });
      return 2 * +(noisy({ words, terms: [] }, { permute }, seed)[0] !== FIRST);
    }));
});

test("a mask of infilling stands for about three words", () => {
  const masks = meanOf((seed) => noisy(sentence(400), { infill: 0.1 }, seed).filter((id) => id === UNKNOWN_ID).length);
  expect(40 / masks).toBeGreaterThan(2.6);
  expect(40 / masks).toBeLessThan(3.1);
});

test("injection keeps to its budget, replaces whole terms, uses what room there is, and takes nouns first", () => {
  const spans = fc.array(fc.tuple(fc.nat(2), fc.integer({ min: 1, max: 3 }), fc.boolean()), { maxLength: 20 });
  fc.assert(
    fc.property(spans, fc.integer({ min: 1, max: 60 }), fc.nat(), (drawn, percent, seed) => {
      let length = 1;
      const terms = drawn.map(([gap, size, isNoun]) => {
        length += gap + size;
        return term(length - size, length, isNoun);
      });
      const ids = noisy(sentence(length, terms), { inject: percent / 100 }, seed);
      const isTaken = ({ first }) => ids.includes(INJECTED + first);
      const sizeOf = (some) => some.reduce((sum, { first, end }) => sum + end - first, 0);
      const [taken, budget] = [terms.filter(isTaken), Math.floor((percent * length) / 100)];
      expect(length - ids.filter(isOriginal).length).toBe(sizeOf(taken));
      expect(sizeOf(taken)).toBeLessThanOrEqual(budget);
      for (const left of terms.filter((one) => !isTaken(one))) {
        const before = left.translations[0].isNoun ? taken.filter(({ translations }) => translations[0].isNoun) : taken;
        expect(sizeOf([left, ...before])).toBeGreaterThan(budget);
      }
    }),
  );
});

describe("annotated text", () => {
  const text = "The red house, the house boat. A boat!";
  const tokenizer = learnTokenizer([{ words: countWords([text, text]) }], 400);
  const entries = { house: "Haus", "house boat": "Hausboot", boat: "Boot", ed: "no word" };
  const dictionary = new TermFinder(
    Object.entries(entries).map(([word, other]) => [word, { ids: tokenizer.encodeInside(other), isNoun: true }]),
  );

  test("has the longest terms, of whole words, and punctuation stays when they are replaced", () => {
    const stored = packAnnotated(annotate(text, tokenizer, dictionary));
    const { source, target } = addNoise(stored, noiseSchema.parse({ inject: 1 }), seededRandom(1));
    expect([source, target].map((ids) => tokenizer.decode(ids))).toEqual(["The red Haus, the Hausboot. A Boot!", text]);
  });

  test("of any text holds its pieces, and comes back from storage whole", () => {
    const part = fc.oneof(fc.constantFrom("house", " boat", " ", ". "), fc.string({ unit: "grapheme", maxLength: 3 }));
    const plain = (value) => JSON.parse(JSON.stringify(value, (key, own) => (key === "ids" ? Array.from(own) : own)));
    fc.assert(
      fc.property(fc.array(part), (parts) => {
        const annotated = annotate(parts.join(""), tokenizer, dictionary);
        const stored = packAnnotated(annotated);
        expect(Array.from(stored.target)).toEqual(tokenizer.encode(parts.join("")));
        expect(plain(unpackAnnotated(stored))).toEqual(plain(annotated));
      }),
    );
  });
});
