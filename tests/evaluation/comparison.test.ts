import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareStep } from "../../activities/steps/compare.ts";
import { excludeStep } from "../../activities/steps/exclude.ts";
import { scoreRemarks, scoreTable } from "../../cli/score-table.ts";
import { partName, rawRow } from "../../datasets/corpus.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { sentenceColumns } from "../../evaluation/summary.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const things = "water wood rice salt milk bread tea wool apples clay".split(" ");
const testPairs = things.map((thing, index) => [
  `جملہ ${index}`,
  `The children went out early to fetch some ${thing}.`,
]);
const references = testPairs.map(([, reference]) => reference);

async function translated(translations) {
  const folder = temporaryFolder();
  if (typeof translations === "string") {
    writeFileSync(join(folder, "not-run.txt"), `${translations}\n`);
    return folder;
  }
  const rows = translations.map((translation) => ({ source: "", translation }));
  await writeTable(join(folder, partName(0)), { source: "text", translation: "text" }, rows);
  return folder;
}

/** `systems` gives each system's translations (a list of them for seeds, a reason if not run) and its corpora. */
async function compare(systems, { rows = testPairs, ...options } = {}) {
  const entries = Object.values(systems);
  const lists = entries.map(([given]) => (Array.isArray(given[0]) ? given : [given]));
  return runStep(compareStep, {
    options: {
      systems: Object.keys(systems),
      members: lists.map(({ length }) => length),
      testSets: [{ name: "ur", targetLanguage: "en" }],
      lowercase: false,
      ...options,
    },
    inputs: {
      tests: await makeCorpus(rows),
      translations: await Promise.all(lists.flat().map(translated)),
      ...Object.fromEntries(entries.map(([, ...seen], index) => [`seen.${index}`, seen])),
    },
  });
}

const clean = () => makeCorpus([["کچھ اور", "Something else."]]);

test("exclude removes a leak planted in a parent's data, and without it compare catches the leak", async () => {
  const parent = await makeCorpus([
    ["कुछ और", "Nothing to do with it."],
    ["बच्चे पानी लाने गए", references[0].toUpperCase()],
    ["उसने कहा", `She said: "${references[1]}" Then it rained.`],
  ]);
  const child = await clean();
  // Right only where it could have learnt the answer by heart.
  const parrot = references.map((reference, row) => (row < 2 ? reference : "zzz"));

  const { summary, output } = await compare(
    { alone: [references, child], child: [parrot, parent, child] },
    { note: "Mine." },
  );
  expect(summary.notes).toEqual([
    "Mine.",
    expect.stringMatching(/^2 of the 10 rows of ur .*\(2 by child\).*other 8\./),
  ]);
  expect(summary.scores).toMatchObject([
    { system: "alone", rows: 8, seenRows: 0 },
    { system: "child", rows: 8, seenRows: 2, bleu: 0, chrf: 0, full: { rows: 10 } },
  ]);
  expect(summary.scores[1].full.chrf).toBeGreaterThan(10);
  const saved = await allRows(join(output("scores"), "scores.parquet"), ["system", "chrf", "chrfFull"]);
  expect(saved[1]).toEqual({ system: "child", chrf: 0, chrfFull: summary.scores[1].full.chrf });
  expect(summary.scores[1].intervals.chrf).toEqual([0, 0]);
  const sentences = await allRows(join(output("scores"), "sentences.parquet"), Object.keys(sentenceColumns));
  expect(sentences.map(({ seen }) => seen).join("")).toBe("00000000001100000000");
  const [source, reference] = testPairs[1];
  expect(sentences[11]).toEqual({
    ...{ testSet: "ur", row: 1, source, reference, system: "child", member: 0, translation: reference, seen: 1 },
    ...{ bleu: 100, chrf: 100, ter: 0 },
  });

  const excluded = await runStep(excludeStep, {
    options: {},
    inputs: { corpus: parent, heldOut: await makeCorpus(testPairs) },
  });
  expect(await allRows(excluded.output("dropped"), ["origin", "reason"])).toEqual([
    { origin: "fixture:2", reason: "held-out" },
    { origin: "fixture:3", reason: "held-out" },
  ]);
  const after = await compare({ child: [parrot, excluded.output("corpus"), child] });
  expect(after.summary).toMatchObject({ notes: [], scores: [{ rows: 10, seenRows: 0 }] });
});

test("scores and samples are of the original text, and case counts unless the experiment says not", async () => {
  const rows = testPairs.map(([source, target]) => ({ ...rawRow(source, target, ""), source: "x", target: "y" }));
  const systems = {
    exact: [references, await clean()],
    loud: [references.map((text) => text.toUpperCase()), await clean()],
  };
  const { scores, samples } = (await compare(systems, { rows })).summary;
  expect(scores[0].bleu).toBeCloseTo(100);
  expect(scores[1].bleu).toBeLessThan(10);
  expect(samples.map(({ source }) => source)).toEqual([1, 3, 5, 7, 9].map((row) => testPairs[row][0]));
  expect(samples[0].translations).toEqual({ exact: references[1], loud: references[1].toUpperCase() });
  expect((await compare(systems, { rows, lowercase: true })).summary.scores[1].bleu).toBeCloseTo(100);
});

test("each test set has its own translations and its own leaks", async () => {
  const [first, second] = [references.slice(0, 4), references.slice(4)];
  const wrong = (texts) => texts.map(() => "zzz");
  const { summary } = await runStep(compareStep, {
    options: {
      systems: ["a", "b"],
      testSets: ["one", "two"].map((name) => ({ name, targetLanguage: "en" })),
      lowercase: false,
    },
    inputs: {
      tests: [await makeCorpus(testPairs.slice(0, 4)), await makeCorpus(testPairs.slice(4))],
      translations: await Promise.all([first, wrong(first), wrong(second), second].map(translated)),
      "seen.0": await makeCorpus(testPairs.slice(9)),
      "seen.1": await clean(),
    },
  });
  expect(summary.text).toBe("BLEU: a on one 100.0, b on one 0.0, a on two 0.0, b on two 100.0");
  expect(summary.scores.map(({ rows }) => rows)).toEqual([4, 4, 5, 5]);
});

test("unknown training data is noted", async () => {
  const { summary } = await compare({ tuned: [references, temporaryFolder(), await clean()] });
  expect(summary.notes).toEqual([expect.stringMatching(/tuned or an ancestor trained on is unknown/)]);
});

test("a test set that is empty, or all seen, is refused", async () => {
  await expect(compare({ a: [[], await clean()] }, { rows: [] })).rejects.toThrow(/test set ur has no rows/);
  await expect(compare({ a: [references, await makeCorpus(testPairs)] })).rejects.toThrow(/every row of ur was seen/);
});

const cutTo = (words) => references.map((text) => text.split(" ").slice(0, words).join(" "));

test("a list has a mean and a spread, and every two systems are tested", async () => {
  const data = await clean();
  const { summary } = await compare({
    weak: [cutTo(4), data],
    fair: [cutTo(6), data],
    seeds: [[cutTo(4), cutTo(8)], data],
  });
  const [weak, , seeds] = summary.scores;
  expect(weak.seeds).toBeUndefined();
  expect(seeds.seeds.scores.map(({ ter }) => ter)).toEqual([weak.ter, expect.closeTo(100 / 9)]);
  expect(seeds).toMatchObject({ ter: expect.closeTo(300 / 9), full: { ter: seeds.ter } });
  expect(seeds.seeds.spread.ter).toBeCloseTo(400 / 9 / Math.SQRT2);
  expect(summary.pairs[0]).toMatchObject({
    first: "weak",
    second: "fair",
    difference: { ter: expect.closeTo(-200 / 9) },
  });
  expect(scoreTable(summary)[3]).toMatch(/^seeds \(2 seeds\) +ur .* 33\.3 ±31\.4 \[0\.0, /);
  expect(scoreRemarks(summary).slice(1)).toEqual([
    "No significant difference in any metric: weak and seeds; fair and seeds.",
  ]);
});

test("seeds that translate alike, and lower-cased training, are noted", async () => {
  const { summary } = await compare({ a: [[references, references], await clean()] }, { lowercased: ["a"] });
  expect(summary.notes).toEqual([expect.stringMatching(/seeds differ/), expect.stringMatching(/^a .* lower-cased/)]);
});

test("a system that was not run is listed apart, and what it saw costs the others no rows", async () => {
  const llm = ["No endpoint is set.", await makeCorpus(testPairs), temporaryFolder()];
  const { summary } = await compare({ llm, a: [references, await clean()] });
  expect(summary).toMatchObject({
    systems: ["llm", "a"],
    scores: [{ system: "a", rows: 10 }],
    notRun: [{ system: "llm", testSet: "ur", reason: "No endpoint is set." }],
    pairs: [],
    notes: [],
  });
  expect(scoreTable(summary)[2]).toMatch(/^llm +ur +not run$/);
  expect(scoreRemarks(summary)).toContain("llm was not run: No endpoint is set.");
  expect((await compare({ llm })).summary).toMatchObject({ text: "no system was run", scores: [] });
});

test("too few translations are refused", async () => {
  await expect(compare({ a: [references.slice(1), await clean()] })).rejects.toThrow(
    "a has 9 translations for the 10 rows",
  );
});
