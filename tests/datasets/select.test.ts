import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { excludeStep } from "../../activities/exclude.ts";
import { filterStep } from "../../activities/filter.ts";
import { sampleStep } from "../../activities/sample.ts";
import { splitStep } from "../../activities/split.ts";
import { droppedColumns } from "../../datasets/corpus.ts";
import { HeldOut } from "../../datasets/held-out.ts";
import { filterSchema } from "../../plan/steps/filter.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const numbered = (count) => Array.from({ length: count }, (_, index) => [`source ${index}`, `target ${index}`]);
const sources = (rows) => rows.map(({ source }) => source);
const refusal = (message) => ({ name: "UserError", message: expect.stringMatching(message) });

async function run(step, options, inputs) {
  const { output } = await runStep(step, { options, inputs });
  const result = { dropped: await allRows(output("dropped"), droppedColumns) };
  for (const name of ["corpus", "train", "dev", "test"]) result[name] = await allRows(output(name));
  return result;
}

const split = (options, inputs) => run(splitStep, { dev: 0, test: 0, seed: 1, ...options }, inputs);

// Few enough sentences that many repeat, in two spellings.
const sentence = fc.tuple(fc.nat(70), fc.constantFrom("word", "Word,")).map((parts) => parts.reverse().join(" "));
const repetitive = fc.array(fc.tuple(sentence, fc.oneof({ weight: 9, arbitrary: sentence }, fc.constant(""))), {
  minLength: 30,
  maxLength: 45,
});

test.each([
  ["filter", filterStep, { ...filterSchema.parse({}), copied: true }],
  ["exclude", excludeStep, {}],
  ["sample", sampleStep, { size: 9, seed: 1 }],
  ["split", splitStep, { dev: 3, test: 4, seed: 1 }],
])("%s keeps or drops each row once, whole, and says why", async (_, step, options) => {
  const heldOut = await makeCorpus(Array.from({ length: 8 }, (_, index) => [`word ${index}`, "other"]));
  await fc.assert(
    fc.asyncProperty(repetitive, async (pairs) => {
      const corpus = await makeCorpus(pairs, { rowsPerPart: 25 });
      const { dropped, ...kept } = await run(step, options, { corpus, heldOut });
      expect(dropped.filter(({ reason }) => !reason)).toEqual([]);
      const rows = [...Object.values(kept).flat(), ...dropped.map(({ reason, ...row }) => row)];
      rows.sort((a, b) => a.origin.localeCompare(b.origin, "en", { numeric: true }));
      expect(rows).toEqual(await allRows(corpus));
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
