import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { wordVectorsStep } from "../../../activities/steps/word-vectors.ts";
import { vectorsForPieces } from "../../../model/vectors/for-pieces.ts";
import { epochsFor } from "../../../model/vectors/learn.ts";
import { Rows } from "../../../model/vectors/rows.ts";
import { ngramsOf, wordsOf } from "../../../model/vectors/spelling.ts";
import { BLOCK_TOKENS, SENTENCE_END, TokenStream } from "../../../model/vectors/token-stream.ts";
import { seededRandom } from "../../../tensor/random.ts";
import { END_ID, Tokenizer } from "../../../text/subwords/tokenizer.ts";
import { saveVocabulary } from "../../../text/subwords/vocabulary.ts";
import { makeCorpus, temporaryFolder } from "../../support/step.ts";
import { cosine, dot, runVectorsStep, storeVectors, tableOf } from "../../support/vectors.ts";

const TOPICS = [
  ["horse", "sheep", "goat", "camel"],
  ["river", "lake", "brook", "pond"],
  ["bread", "rice", "butter", "milk"],
];

/** Each sentence keeps to one topic. */
function topicCorpus(topics = TOPICS, rows = 600) {
  const random = seededRandom(7);
  const sentence = (words) => Array.from({ length: 8 }, () => words[random(words.length)]).join(" ");
  return makeCorpus(Array.from({ length: rows }, (_, row) => ["left side", sentence(topics[row % topics.length])]));
}

const corpora = await topicCorpus();
const usual = { side: "target", dimensions: 18, window: 3, epochs: 3, minCount: 1, negatives: 5, subsample: 0 };

const learn = (options = {}, inputs = {}, more = {}) =>
  runVectorsStep(wordVectorsStep, {
    options: { ...usual, learningRate: 0.05, seed: 1, ...options },
    inputs: { corpora, ...inputs },
    ...more,
  });

function nearest(vectors, word, count) {
  const score = (other) => cosine(vectors.get(word), vectors.get(other));
  const others = [...vectors.keys()].filter((other) => other !== word);
  return others.sort((a, b) => score(b) - score(a)).slice(0, count);
}

function vocabularyOf(source, target = source) {
  const folder = temporaryFolder();
  saveVocabulary(folder, { source, target, shared: source === target });
  return folder;
}

const closeTo = (vector) => [...vector].map((value) => expect.closeTo(value, 4));
const rowOf = ({ values, dimensions }, id) => [...values.subarray(id * dimensions, (id + 1) * dimensions)];

describe("the kernels", () => {
  test("agree with plain arithmetic at any length, and leave other rows alone", () => {
    const float = fc.integer({ min: -1000, max: 1000 }).map((value) => value / 512);
    const columns = fc.array(fc.tuple(float, float, float, float), { minLength: 1, maxLength: 300, size: "max" });
    fc.assert(
      fc.property(columns, float, (columns, scale) => {
        const [a, b, c, last] = [0, 1, 2, 3].map((index) => columns.map((column) => column[index]));
        const rows = new Rows(4, columns.length);
        for (const [index, row] of [a, b, c, last].entries()) rows.row(index).set(row);
        const sum = (to, from) => closeTo(to.map((value, place) => value + scale * from[place]));
        expect(rows.dot(0, 1)).toBeCloseTo(dot(a, b), 3);
        rows.kernels.exchange(0, rows.rowBytes, 2 * rows.rowBytes, scale);
        rows.add(1, 3, scale);
        expect([0, 1, 2].map((index) => [...rows.row(index)])).toEqual([sum(a, b), sum(b, last), sum(c, a)]);
        rows.clear(2);
        expect([rows.dot(2, 2), [...rows.row(3)]]).toEqual([0, last]);
      }),
      { numRuns: 20 },
    );
  });

  test("reach rows beyond 2 GB, and refuse more than 4", () => {
    const rows = new Rows(1_000_000, 1000);
    rows.row(999_998).fill(2);
    rows.add(999_999, 999_998, 0.5);
    expect(rows.dot(999_999, 999_998)).toBe(2000);
    expect(() => new Rows(2_000_000, 1000)).toThrow(/more than the 4 GB.*"minCount"/);
  });
});

test("the stream gives back every sentence, and cuts only one that is longer than a block", () => {
  const lengths = fc.array(fc.oneof(fc.nat(30), fc.integer({ min: BLOCK_TOKENS - 3, max: BLOCK_TOKENS + 3 })));
  fc.assert(
    fc.property(lengths, (lengths) => {
      const stream = new TokenStream(join(temporaryFolder(), "tokens"));
      for (const [index, length] of lengths.entries()) stream.add(Array(length).fill(`${index}`));
      const parts = lengths.map(() => []);
      for (const block of stream.shuffledBlocks(seededRandom(1))) {
        expect(block.at(-1)).toBe(SENTENCE_END);
        for (const sentence of block.join(" ").split(`${SENTENCE_END}`)) {
          const numbers = sentence.match(/\d+/g);
          if (numbers) parts[stream.tokens[numbers[0]]].push(numbers.length);
        }
      }
      stream.close();
      const longest = BLOCK_TOKENS - 1;
      const expected = lengths.map((length) => [Math.min(length, longest), length - longest].filter((n) => n > 0));
      expect(parts.map((part) => part.sort((a, b) => b - a))).toEqual(expected);
    }),
    { numRuns: 25 },
  );
});

test("words and n-grams", () => {
  expect(wordsOf("«Ha'u  bá,\tlae?»")).toEqual(["«", "Ha'u", "bá", ",", "lae", "?", "»"]);
  expect(ngramsOf("a𐌰a", "words", [3, 4])).toEqual([" a𐌰", " a𐌰a", "a𐌰a", "a𐌰a ", "𐌰a "]);
  expect(ngramsOf("▁aaa", "pieces", [1, 2])).toEqual([" a", "a", "aa"]);
  expect(ngramsOf("<0x41>", "pieces", [3, 6])).toEqual([]);
});

describe("learning", () => {
  test.each([false, true])("puts words of one topic together (n-grams: %s)", async (ngrams) => {
    const { vectors, summary, progress } = await learn({ ngrams });
    for (const topic of TOPICS) {
      for (const word of topic) expect([word, ...nearest(vectors, word, 3)].sort()).toEqual(topic.toSorted());
    }
    expect(summary.text).toMatch(/^12 words( and 1\d\d n-grams)? in 18 dimensions; 3 epochs of 4,800 tokens$/);
    expect(progress.at(-1)).toEqual({ done: 600, total: 600, unit: "rows" });
  });

  test("gives the same bytes for the same seed, however the corpus is cut into parts", async () => {
    const pairs = Array.from({ length: 2000 }, (_, row) => ["", `w${row % 7} w${row % 11} w${row % 13}`]);
    const bytesOf = async (seed, rowsPerPart) => {
      const options = { seed, ngrams: true, subsample: 0.01 };
      const { folder } = await learn(options, { corpora: await makeCorpus(pairs, { rowsPerPart }) });
      return readdirSync(folder).map((name) => readFileSync(join(folder, name), "hex"));
    };
    const first = await bytesOf(1, 2000);
    expect(await bytesOf(1, 700)).toEqual(first);
    expect(await bytesOf(2, 2000)).not.toEqual(first);
  });

  test("takes the chosen sides and all monolingual text, the commonest words first", async () => {
    const inputs = { corpora: await makeCorpus([["s s s", "t t t t"]]), texts: await makeCorpus([["m m rare", ""]]) };
    const keys = async (side) => [...(await learn({ side, minCount: 2 }, inputs)).vectors.keys()].join(" ");
    expect([await keys("target"), await keys("source"), await keys("both")]).toEqual(["t m", "s m", "t s m"]);
  });

  test("makes more passes over less text, unless told how many", async () => {
    expect([100, 500_000, 50_000_000].map(epochsFor)).toEqual([50, 20, 5]);
    expect((await learn({ epochs: undefined })).summary.epochs).toBe(50);
  });

  test("stops when it is cancelled between blocks", async () => {
    const controller = new AbortController();
    const progress = ({ done }) => done > 30 && setImmediate(() => controller.abort(new Error("cancelled")));
    await expect(learn({ epochs: 10_000 }, {}, { signal: controller.signal, progress })).rejects.toThrow("cancelled");
  });

  test("says what is wrong", async () => {
    await expect(learn({}, { corpora: await makeCorpus([["a", " "]]) })).rejects.toThrow("there is no text");
    await expect(learn({ minCount: 5000 })).rejects.toThrow(/fewer than two words.*"minCount"/);
    await expect(learn({ learningRate: 1, negatives: 100 })).rejects.toThrow('Lower "learningRate"');
    const from = (await storeVectors([["a", [1, 2]]])).folder;
    await expect(learn({}, { from })).rejects.toThrow("vectors of 18 and of 2 dimensions do not fit");
    const vocabulary = vocabularyOf(new Tokenizer(["▁", "a"]), new Tokenizer(["▁", "b"]));
    await expect(learn({ side: "both" }, { vocabulary, texts: corpora })).rejects.toThrow('needs "side"');
  });
});

describe("continuing", () => {
  const still = { learningRate: 1e-12, dimensions: undefined };

  test("starts known words at their vectors and new ones at their n-grams, and keeps the absent", async () => {
    const earlier = await learn({ ngrams: true });
    const text = await makeCorpus([["", "horse horses horses river zzz zzz"]]);
    const { vectors, summary, folder } = await learn(
      { ...still, minCount: 2 },
      { corpora: text, from: earlier.folder },
    );
    for (const [word, vector] of earlier.vectors) expect(vectors.get(word)).toEqual(closeTo(vector));
    expect(nearest(vectors, "horses", 1)).toEqual(["horse"]);
    expect(summary.text).toMatch(/^4 words and .*; 3 continued; 10 more kept as they were$/);
    for (const name of ["contexts", "ngrams"]) {
      const now = await tableOf(folder, name);
      for (const [key, vector] of await tableOf(earlier.folder, name)) expect(now.get(key)).toEqual(closeTo(vector));
    }
  });

  test("learns a new word's place in the old space", async () => {
    const earlier = await learn();
    const text = await topicCorpus([["horse", "sheep", "yak"], ...TOPICS.slice(1)], 150);
    const { vectors } = await learn({}, { corpora: text, from: earlier.folder });
    const old = new Map([...earlier.vectors, ["yak", vectors.get("yak")]]);
    expect(nearest(old, "yak", 4).sort()).toEqual(TOPICS[0].toSorted());
  });

  test("may add n-grams to a file's vectors, and go from words to pieces", async () => {
    const from = (await storeVectors([["horse", [1, -2, 3]]])).folder;
    const vocabulary = vocabularyOf(new Tokenizer(["▁", "▁horse", "▁goat"], [], { wholeWords: true }));
    const { vectors } = await learn({ ...still, ngrams: [2, 4] }, { from, vocabulary });
    expect(vectors.get("▁horse")).toEqual(closeTo([1, -2, 3]));
    expect([...vectors.keys()].sort()).toEqual(["</s>", "<unk>", "▁goat", "▁horse"]);
  });
});

describe("vectors for pieces", () => {
  const idOf = (tokenizer, piece) => tokenizer.size - tokenizer.learnt.length + tokenizer.learnt.indexOf(piece);

  test("are those learnt on the side's pieces, with the end mark's", async () => {
    const tokenizer = new Tokenizer(["▁", "h", "o", "▁h", "▁ho", "q"]);
    const { folder, vectors } = await learn({}, { vocabulary: vocabularyOf(new Tokenizer(["▁"]), tokenizer) });
    const result = await vectorsForPieces(folder, tokenizer);
    expect(rowOf(result, END_ID)).toEqual(vectors.get("</s>"));
    expect(rowOf(result, idOf(tokenizer, "▁ho"))).toEqual(vectors.get("▁ho"));
    expect(rowOf(result, idOf(tokenizer, "q"))).toEqual(Array(18).fill(0));
    expect(result.found.filter(Boolean)).toHaveLength(vectors.size);
  });

  test("come from words only where a piece is a word", async () => {
    const { folder } = await storeVectors(["in", ",", "山"].map((word, index) => [word, [index + 1, 0]]));
    const pieces = ["▁", "▁in", "in", ",", "山"];
    const firstValues = async (tokenizer) => {
      const result = await vectorsForPieces(folder, tokenizer);
      return pieces.map((piece) => rowOf(result, idOf(tokenizer, piece))[0]);
    };
    expect(await firstValues(new Tokenizer(pieces))).toEqual([0, 1, 0, 0, 3]);
    expect(await firstValues(new Tokenizer(pieces, [], { wholeWords: true }))).toEqual([0, 1, 1, 2, 3]);
  });

  test("are guessed from n-grams", async () => {
    const { folder, vectors } = await learn({ ngrams: true });
    const tokenizer = new Tokenizer(["▁", "▁butter", "utter", "xyz"]);
    const result = await vectorsForPieces(folder, tokenizer);
    expect(result.found.slice(-3)).toEqual([true, true, false]);
    expect(cosine(rowOf(result, idOf(tokenizer, "utter")), vectors.get("butter"))).toBeGreaterThan(0.9);
  });
});
