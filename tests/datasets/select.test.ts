import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { concatStep } from "../../activities/steps/concat.ts";
import { encodeStep } from "../../activities/steps/encode.ts";
import { excludeStep } from "../../activities/steps/exclude.ts";
import { filterStep } from "../../activities/steps/filter.ts";
import { normalizeStep, transliterateStep } from "../../activities/steps/rewrite.ts";
import { sampleStep } from "../../activities/steps/sample.ts";
import { splitStep } from "../../activities/steps/split.ts";
import { droppedColumns, listParts, rawRow } from "../../datasets/corpus.ts";
import { HeldOut } from "../../datasets/held-out/held-out.ts";
import { concat, exclude, experiment, pairs, sample } from "../../index.ts";
import { listBlocks, readBlock } from "../../model/training/token-files.ts";
import { filterSchema } from "../../plan/steps/filter.ts";
import { SPACE_MARK } from "../../text/subwords/pieces.ts";
import { Tokenizer } from "../../text/subwords/tokenizer.ts";
import { saveVocabulary } from "../../text/subwords/vocabulary.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const numbered = (count) => Array.from({ length: count }, (_, index) => [`source ${index}`, `target ${index}`]);
const sources = (rows) => rows.map(({ source }) => source);
const refusal = (message) => ({ name: "UserError", message: expect.stringMatching(message) });

async function run(step, options, inputs, files = []) {
  const { output, summary } = await runStep(step, { options, inputs, files });
  const result = { summary, dropped: await allRows(output("dropped"), droppedColumns) };
  for (const name of ["corpus", "train", "dev", "test"]) result[name] = await allRows(output(name));
  return result;
}

const split = (options, ...rest) => run(splitStep, { dev: 0, test: 0, seed: 1, ...options }, ...rest);

// Few enough sentences that many repeat, in two spellings.
const sentence = fc.tuple(fc.nat(70), fc.constantFrom("word", "Word,")).map((parts) => parts.reverse().join(" "));
const repetitive = fc.array(fc.tuple(sentence, fc.oneof({ weight: 9, arbitrary: sentence }, fc.constant(""))), {
  minLength: 30,
  maxLength: 45,
});

const languages = { source: "de", target: "en" };
const lowercase = { source: { kind: "normalize", language: "en", rules: ["lowercase"] } };
const provenance = fc.record(
  { corpus: fc.constantFrom("a", "constructor"), document: fc.string(), start: fc.nat(), end: fc.nat() },
  { requiredKeys: [] },
);
const described = fc.tuple(repetitive, fc.infiniteStream(provenance)).map(([pairs, details]) =>
  pairs.map(([source, target], index) => ({
    ...rawRow(source, target, `t:${index}`),
    ...(index % 3 === 0 && { originalSource: `\uFEFFas read\0${index}` }),
    ...details.next().value,
    speaker: `speaker ${index % 9}`,
  })),
);

test.each([
  ["filter", filterStep, { ...filterSchema.parse({}), copied: true, languages }],
  ["exclude", excludeStep, {}],
  ["sample", sampleStep, { size: 9, seed: 1 }],
  ["split", splitStep, { dev: 3, test: 4, seed: 1 }],
  ["split by speaker", splitStep, { dev: 3, test: 0, seed: 1, by: "speaker" }],
  ["concat", concatStep, { names: ["joined"] }, (row) => ({ corpus: "joined", ...row })],
  ["normalize", normalizeStep, lowercase, (row) => ({ ...row, source: row.source.toLowerCase() })],
  ["transliterate", transliterateStep, { source: { kind: "transliterate", scheme: "standard" } }],
])("%s keeps or drops each row once, whole, and says why", async (...[name, step, options, change = (row) => row]) => {
  const heldOut = await makeCorpus(Array.from({ length: 8 }, (_, index) => [`word ${index}`, "other"]));
  await fc.assert(
    fc.asyncProperty(described, async (given) => {
      const corpus = await makeCorpus(given, { rowsPerPart: 25 });
      const { summary, dropped, ...outputs } = await run(step, options, { corpus, corpora: corpus, heldOut });
      const kept = Object.values(outputs).flat();
      expect(dropped.filter(({ reason }) => !reason)).toEqual([]);
      const rows = [...kept, ...dropped.map(({ reason, ...row }) => row)];
      rows.sort((a, b) => a.origin.localeCompare(b.origin, "en", { numeric: true }));
      expect(rows).toEqual(given.map(change));

      if (!["filter", "exclude", "split"].includes(name)) return;
      expect(summary.dropped).toBe(dropped.length);
      const inA = (rows) => rows.filter(({ corpus }) => corpus === "a").length;
      expect(summary.byCorpus.a).toEqual({ before: inA(given), after: inA(kept) });
    }),
    { numRuns: 4 },
  );
});

test("encode makes tokens of each row or drops it", async () => {
  const vocabulary = temporaryFolder();
  const tokenizer = new Tokenizer([SPACE_MARK]);
  saveVocabulary(vocabulary, { source: tokenizer, target: tokenizer, shared: true });
  await fc.assert(
    fc.asyncProperty(repetitive, async (drawn) => {
      const pairs = [["a", "b"], ...drawn];
      const inputs = { corpus: await makeCorpus(pairs, { rowsPerPart: 25 }), vocabulary };
      const { output } = await runStep(encodeStep, { options: { maxLength: 8 }, inputs });
      const examples = (await Promise.all((await listBlocks(output("tokens"))).map(readBlock))).flat();
      const rows = [
        ...examples.map(({ source, target }) => [tokenizer.decode(source), tokenizer.decode(target)]),
        ...(await allRows(output("dropped"))).map(({ source, target }) => [source, target]),
      ];
      expect(rows.sort()).toEqual(pairs.sort());
    }),
    { numRuns: 4 },
  );
});

describe("split", () => {
  test("sizes are exact and no sentence is on two sides", async () => {
    await fc.assert(
      fc.asyncProperty(repetitive, fc.nat(), async (pairs, seed) => {
        const { train, dev, test } = await split({ dev: 4, test: 5, seed }, { corpus: await makeCorpus(pairs) });
        expect([dev.length, test.length]).toEqual([4, 5]);
        const repeats = (rows, others) => rows.filter((row) => new HeldOut(others).isRepeatedBy(row));
        expect([...repeats(train, [...dev, ...test]), ...repeats(dev, test)]).toEqual([]);
      }),
      { numRuns: 5 },
    );
  });

  test("the seed and the text decide, not the order or the parts", async () => {
    const draw = async (seed, pairs, rowsPerPart) =>
      sources((await split({ test: 10, seed }, { corpus: await makeCorpus(pairs, { rowsPerPart }) })).test).sort();
    const first = await draw(1, numbered(300), 300);
    expect(await draw(1, numbered(300).reverse(), 160)).toEqual(first);
    expect(await draw(2, numbered(300), 300)).not.toEqual(first);
  });

  test("translations of one sentence move together, and a very common sentence stays in train", async () => {
    const thrice = numbered(90).map(([, target], index) => [`source ${index % 30}`, target]);
    const common = numbered(11).map(([source]) => [`thanks ${source}`, "Thank you."]);
    const corpus = await makeCorpus([...common, ...thrice]);
    const { train, dropped } = await split({ dev: 30, test: 30 }, { corpus });
    expect(dropped).toEqual([]);
    expect(train.filter(({ target }) => target === "Thank you.")).toHaveLength(11);
  });

  test("the user's own parts stay whole, but for dev rows that repeat test", async () => {
    const corpus = await makeCorpus(numbered(4));
    const dev = await makeCorpus([
      ["Source 0!", "a"],
      ["b", "c"],
    ]);
    const test = await makeCorpus([
      ["d", "TARGET 1"],
      ["e", "c"],
      ["e", "c"],
    ]);
    const parts = await split({}, { corpus, dev, test });
    expect(parts.test).toEqual(await allRows(test));
    expect(sources(parts.dev)).toEqual(["Source 0!"]);
    expect(sources(parts.train)).toEqual(["source 2", "source 3"]);
    expect(parts.dropped.map(({ source, reason }) => `${source} ${reason}`)).toEqual([
      "source 0 repeats-dev",
      "source 1 repeats-test",
      "b repeats-test",
    ]);
  });

  test("a drawn test set avoids the user's own dev set", async () => {
    const parts = await split(
      { test: 3 },
      { corpus: await makeCorpus(numbered(20)), dev: await makeCorpus(numbered(16)) },
    );
    expect([parts.train.length, parts.dev.length, parts.test.length]).toEqual([1, 16, 3]);
  });

  test("too few rows, or too few different ones, is refused", async () => {
    const few = await makeCorpus(numbered(10));
    await expect(split({ dev: 5, test: 5 }, { corpus: few })).rejects.toMatchObject(refusal(/has 10 rows: too few/));
    await expect(split({}, { corpus: few, dev: few, test: few })).rejects.toMatchObject(refusal(/every dev row/));
    const corpus = await makeCorpus(numbered(10).map(([source]) => [source, "same"]));
    await expect(split({ dev: 2, test: 2 }, { corpus })).rejects.toMatchObject(refusal(/dev needs 2 rows, but only 0/));
    await expect(split({ dev: 2 }, { corpus })).rejects.toMatchObject(refusal(/no rows are left to train on/));
  });
});

const withDetails = (count, detailsOf) =>
  numbered(count).map(([source, target], index) => ({ ...rawRow(source, target, `t:${index}`), ...detailsOf(index) }));
const distinct = (rows, column) => [...new Set(rows.map((row) => row[column]))];

describe("split by document or speaker", () => {
  test.each(["document", "speaker"])("no %s is on two sides, and sizes are near", async (by) => {
    await fc.assert(
      fc.asyncProperty(fc.nat(), async (seed) => {
        const rows = withDetails(100, (index) => ({ [by]: `it's ${index < 50 ? "most" : index % 10}` }));
        const corpus = await makeCorpus(rows, { rowsPerPart: 60 });
        const { train, dev, test } = await split({ dev: 9, test: 16, by, seed }, { corpus });
        expect([train.length, dev.length, test.length]).toEqual([75, 10, 15]);
        expect([train, dev, test].flatMap((side) => distinct(side, by))).toHaveLength(11);
      }),
      { numRuns: 3 },
    );
  });

  test("a speaker of the user's own test set is not trained on", async () => {
    const corpus = await makeCorpus(withDetails(9, (index) => ({ speaker: `s${index % 3}` })));
    const test = await makeCorpus([{ ...rawRow("a", "b", "own:1"), speaker: "s0" }]);
    const { train, dev, dropped } = await split({ dev: 1, by: "speaker" }, { corpus, test });
    expect(distinct([...train, ...dev], "speaker").sort()).toEqual(["s1", "s2"]);
    expect(dropped.map(({ reason }) => reason)).toEqual(Array(3).fill("held-out-speaker"));
  });

  test("rows without speakers, or with too few, are refused", async () => {
    const attempt = async (rows) => split({ dev: 1, test: 1, by: "speaker" }, { corpus: await makeCorpus(rows) });
    await expect(attempt(numbered(9))).rejects.toMatchObject(refusal(/no row has a speaker/));
    const two = withDetails(9, (index) => ({ speaker: `s${index % 2}` }));
    await expect(attempt(two)).rejects.toMatchObject(refusal(/need 3 speakers, but the rows have only 2/));
  });
});

describe("split from named corpora", () => {
  const rows = withDetails(90, (index) => ({ corpus: ["TED", "web", "news"][index % 3], document: `${index % 18}` }));

  test.each([undefined, "document"])("draws from them alone (by %s)", async (by) => {
    const corpus = await makeCorpus(rows, { rowsPerPart: 50 });
    const { train, dev, test } = await split({ dev: 20, test: 20, from: ["TED", "news"], by }, { corpus });
    expect(distinct([...dev, ...test], "corpus").sort()).toEqual(["TED", "news"]);
    expect([train.length, dev.length, test.length]).toEqual([50, 20, 20]);
  });

  test("a misspelt name, or too few rows, is refused", async () => {
    const corpus = await makeCorpus(rows);
    await expect(split({ dev: 1, from: ["TEDD"] }, { corpus })).rejects.toMatchObject(refusal(/"TEDD".*TED/));
    await expect(split({ dev: 31, from: ["TED"] }, { corpus })).rejects.toMatchObject(refusal(/but only 30/));
  });
});

describe("a kept split", () => {
  async function again(earlier, pairs, options = {}) {
    const files = [];
    for (const side of ["dev", "test"]) {
      files.push(...listParts(await makeCorpus(earlier[side])).map((path) => ({ name: `${side}/0`, path })));
    }
    return split({ keep: "run/split", ...options }, { corpus: await makeCorpus(pairs, { rowsPerPart: 30 }) }, files);
  }

  test("keeps its rows' sides, and new rows go to train unless they repeat a held-out one", async () => {
    await fc.assert(
      fc.asyncProperty(repetitive, repetitive, fc.nat(), async (old, added, seed) => {
        const earlier = await split({ dev: 3, test: 4 }, { corpus: await makeCorpus(old) });
        const later = await again(earlier, [...added, ...old.toReversed(), ["new", "neu"]], { seed, dev: 9 });
        const texts = (rows) => rows.map(({ source, target }) => `${source}|${target}`).sort();
        for (const side of ["dev", "test"]) expect(texts(later[side])).toEqual(texts(earlier[side]));
        expect(texts(later.train)).toEqual(expect.arrayContaining([...texts(earlier.train), "new|neu"]));
        const heldOut = new HeldOut([...later.dev, ...later.test]);
        expect(later.train.filter((row) => heldOut.isRepeatedBy(row))).toEqual([]);
      }),
      { numRuns: 4 },
    );
  });

  test("a held-out row that was edited is reported, and is not trained on", async () => {
    const earlier = { dev: numbered(1), test: numbered(3).slice(1) };
    const { summary, dropped } = await again(earlier, numbered(5).with(1, ["source 1", "a better translation"]));
    expect(summary.text).toMatch(/^2 train, 1 dev, 1 test, .*1 earlier dev or test row no longer found/);
    expect(dropped).toMatchObject([{ source: "source 1", reason: "repeats-test" }]);
  });

  test("one of other data is refused", async () => {
    const earlier = { dev: [["a", "b"]], test: [] };
    await expect(again(earlier, numbered(5))).rejects.toMatchObject(refusal(/no dev row of the split to keep/));
  });
});

describe("sample", () => {
  const sample = async (pairs, size, seed = 1) =>
    sources((await run(sampleStep, { size, seed }, { corpus: await makeCorpus(pairs, { rowsPerPart: 60 }) })).corpus);

  test("a smaller sample is part of a larger one, whatever the rows' order", async () => {
    const small = await sample(numbered(100), 10);
    expect(small).toHaveLength(10);
    expect(await sample(numbered(100).reverse(), 30)).toEqual(expect.arrayContaining(small));
    expect(await sample(numbered(100), 10, 2)).not.toEqual(small);
  });

  test("a corpus smaller than the sample is kept whole", async () => {
    expect(await sample(numbered(2), 5)).toEqual(["source 0", "source 1"]);
  });

  test("copies of one pair are drawn one by one", async () => {
    const drawn = await sample([...numbered(30), ...Array(30).fill(["copy", "copy"])], 30);
    expect(Math.abs(drawn.filter((source) => source === "copy").length - 15)).toBeLessThan(8);
  });
});

test("an empty corpus stays empty", async () => {
  for (const step of [filterStep, excludeStep, sampleStep]) {
    const { summary } = await runStep(step, { options: { size: 1, seed: 1 }, inputs: { corpus: temporaryFolder() } });
    expect(summary.text).toBe("0 rows kept, none dropped");
  }
});

test("monolingual text can be joined, sampled and cleared of held-out text, but not joined to pairs", () => {
  const build = (use) =>
    experiment("test", () => {
      const corpus = pairs([], { name: "news", source: "hi", target: "en" });
      return use({ type: "text", name: "web", ref: corpus.ref, source: corpus.source }, corpus);
    }).plan();
  const { steps } = build((text, corpus) => sample(exclude(concat([text, text]), [corpus, text]), { size: 1 }));
  expect(steps.map(({ kind }) => kind)).toEqual(["pairs", "concat", "exclude", "sample"]);
  expect(steps[1].options).toEqual({ names: ["web", "web"] });
  expect(() => build((text, corpus) => concat([text, corpus]))).toThrow("web is hi text, but news is hi-en");
});

test("the same input gives the same bytes", async () => {
  const corpus = await makeCorpus([...numbered(3000), ...numbered(3000)], { rowsPerPart: 2500 });
  async function bytes() {
    const filtered = await runStep(filterStep, {
      options: { ...filterSchema.parse({}), languages },
      inputs: { corpus },
    });
    const inputs = { corpus: filtered.output("corpus") };
    const { output } = await runStep(splitStep, { options: { dev: 9, test: 9, seed: 1 }, inputs });
    const folders = [filtered.output("dropped"), ...["train", "dev", "test"].map(output)];
    return Buffer.concat(folders.flatMap(listParts).map((part) => readFileSync(part)));
  }
  expect((await bytes()).equals(await bytes())).toBe(true);
});
