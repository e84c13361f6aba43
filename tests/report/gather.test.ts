import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corporaSeenBy } from "../../activities/submission/saved-model.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { sentenceColumns } from "../../evaluation/summary.ts";
import { compare, ensemble, experiment, read, sample, split, subwords, train, transliterate } from "../../index.ts";
import { gatherRun } from "../../report/data/gather.ts";
import { lineageOf, lineageOfSystem } from "../../report/data/lineage.ts";
import { readRecord } from "../../report/data/record.ts";
import { describeSettings, redactText } from "../../report/data/redact.ts";
import { bleuHistograms, sampleSentences } from "../../report/data/sentences.ts";
import { settingsOf } from "../../report/data/settings.ts";
import { drawPage } from "../../report/page/page.ts";
import { logPath } from "../../store/run-log.ts";
import { findOrCreateRun } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { newStore, testFolder } from "../support/stores.ts";
import { stageRun } from "./staged-run.ts";

const corpus = (name) => read(name, { name, source: "ur", target: "en" });
const divided = (rows) => split(rows, { dev: 5, test: 5 });

/** The events are a minute apart. */
async function gatherTraining(events) {
  const store = newStore();
  const run = await findOrCreateRun(store, experiment("trial", () => train("model", divided(corpus("urdu")))).plan());
  const lines = events.map((event, minute) => JSON.stringify({ time: new Date(minute * 60_000), ...event }));
  writeFileSync(logPath(store, run.id), lines.map((line) => `${line}\n`).join(""));
  return gatherRun(readRecord(store, run));
}

const start = [{ type: "run-started" }, { type: "attempt-started", step: "model", device: "cpu", threads: 2 }];
const validation = (update, chrf) => ({
  type: "step-event",
  step: "model",
  event: "validation",
  data: { update, chrf, perplexity: 5, trainingLoss: 2 },
});

test("an unfinished training's curve and time come from the log, across restarts", async () => {
  const crash = { type: "attempt-failed", step: "model", cause: "crash", message: "killed" };
  const data = await gatherTraining([
    ...start,
    validation(10, 30),
    validation(20, 99),
    crash,
    ...start,
    validation(20, 25),
  ]);
  expect(data.status).toBe("interrupted");
  expect(data.curves).toMatchObject([
    { ending: "unfinished", best: { update: 10 }, validations: [{ chrf: 30 }, { chrf: 25 }] },
  ]);
  expect(data.steps.at(-1).work).toMatchObject({ seconds: 240, failedAttempts: 1, threads: 2 });
  expect(drawPage(JSON.parse(JSON.stringify(data)))).toBe(drawPage(data));
});

test("a long curve is thinned, and keeps its best and last points", async () => {
  const many = Array.from({ length: 5000 }, (_, index) => validation(index + 1, index === 1233 ? 50 : 10));
  const updates = (await gatherTraining([...start, ...many])).curves[0].validations.map(({ update }) => update);
  expect(updates.length).toBeLessThanOrEqual(202);
  expect(updates).toEqual(expect.arrayContaining([1, 1234, 5000]));
});

test("a run that never started has a page", async () => {
  expect(drawPage(await gatherTraining([]))).toContain("There are no test scores yet.");
});

test("the plan tells which systems are children, and which share a corpus", () => {
  const plan = experiment("trial", () => {
    const raw = corpus("urdu");
    const [urdu, roman, hindi] = [raw, transliterate(raw), corpus("hindi")].map(divided);
    const vocabulary = subwords(urdu);
    const seeds = [1, 2].map((seed) => train(`seed-${seed}`, urdu, { seed, vocabulary }));
    const child = train("child", roman, { from: train("parent", hindi) });
    const fewer = train("fewer", sample(urdu, { size: 9 }));
    const joint = train("joint", urdu, { mix: [{ data: hindi }] });
    const sibling = train("sibling", urdu, { from: seeds[0] });
    const [both, motley] = [ensemble(seeds), ensemble([seeds[0], sibling])];
    return compare({ seeds, child, fewer, joint, both, motley }, urdu.test);
  }).plan();
  const comparison = plan.steps.at(-1);
  const [seeds, child, fewer, joint, both, motley] = comparison.options.systems.map((name) =>
    lineageOfSystem(plan, comparison, name),
  );
  expect(seeds).toMatchObject({ parent: undefined, mix: undefined, models: 1 });
  expect(child).toMatchObject({ parent: "parent", corpus: seeds.corpus, mix: undefined });
  expect(child.spelling).not.toBe(seeds.spelling);
  expect(fewer.corpus).not.toBe(seeds.corpus);
  expect(joint).toEqual({ ...seeds, mix: expect.any(String) });
  expect(both).toEqual({ ...seeds, models: 2 });
  expect(motley).toBeUndefined();
});

test("a corpus that a child may rehearse counts once, as its parent's, and not as a mix", () => {
  const plan = experiment("trial", () =>
    train("child", divided(corpus("urdu")), { from: train("parent", divided(corpus("hindi"))) }),
  ).plan();
  const child = plan.steps.at(-1);
  expect(child.options).toMatchObject({ rehearse: "if-few", weights: [1, 1] });
  expect(lineageOf(plan, child)).toMatchObject({ parent: "parent", mix: undefined });
  expect(corporaSeenBy(plan, "child").map(({ step }) => step)).toEqual(["split-hindi", "split-urdu"]);
  expect(settingsOf(child)).toMatchObject({ rehearse: undefined, weights: [1] });
  for (const rehearse of [true, false]) expect(settingsOf(child, { rehearse })).toMatchObject({ rehearse });
});

test("a large test set gives a bounded, even sample, and is counted whole but for seen rows", async () => {
  const path = join(testFolder(), "sentences.parquet");
  const rows = ["a", "b"].flatMap((system) =>
    Array.from({ length: 5000 }, (_, row) => ({
      ...{ testSet: "news", row, system, member: 0, source: row === 1000 ? "x".repeat(9000) : "s", reference: "r" },
      ...{ translation: "", seen: Number(system === "b" && row < 1000), bleu: system === "a" ? 100 : 19.9 },
    })),
  );
  await writeTable(path, sentenceColumns, [...rows, { ...rows[1000], member: 1 }, { ...rows[0], testSet: "other" }]);
  const sentences = await sampleSentences(path, "news", 4);
  expect(sentences.map(({ row }) => row)).toEqual([1000, 2000, 3000, 4000]);
  expect(sentences[0].source).toHaveLength(600);
  expect(sentences[0].translations).toHaveLength(2);
  expect(await sampleSentences(path, "other", 4)).toHaveLength(1);
  expect(await bleuHistograms(path, "news", ["a", "b"])).toEqual([
    { system: "a", counts: [0, 0, 0, 0, 0, 0, 0, 0, 0, 4000] },
    { system: "b", counts: [0, 4000, 0, 0, 0, 0, 0, 0, 0, 0] },
  ]);
});

test("paths, addresses, secrets and inline corpora are left out", () => {
  const store = new Store("/field work/my project/.kunar");
  const settings = { paths: ["/home/ana maria/a.eaf", "data/b"], apiKey: "sk-1", batchTokens: 9, rows: [["a", "b"]] };
  expect(describeSettings(store, settings)).toEqual({
    paths: "[…/a.eaf, data/b]",
    apiKey: "(hidden)",
    batchTokens: "9",
    rows: "1 item",
  });
  const message =
    "cannot open '/field work/my project/a.txt', /srv/b/c.txt or https://ana:pw@example.org/?key=1; and/or 1/2";
  expect(redactText(store, message)).toBe("cannot open '…/a.txt', …/c.txt or https://…; and/or 1/2");
});

test("a corpus that is spelt in two ways has one funnel, which forks only where the numbers do", async () => {
  const plan = experiment("trial", () => {
    const spelt = ["standard", "shared"].map((scheme) => divided(transliterate(corpus("urdu"), { scheme })));
    return spelt.map((splits, index) => train(`model-${index}`, sample(splits, { size: 9 + index })));
  }).plan();
  const store = newStore();
  const { run, finish } = await stageRun(store, plan);
  for (const { name, kind, options } of plan.steps) {
    const tally = {
      read: { rows: 30 },
      transliterate: {},
      split: { train: 20, dev: 5, test: 5 },
      sample: { rows: options.size },
    };
    if (tally[kind]) await finish(name, tally[kind]);
  }
  expect((await gatherRun(readRecord(store, run))).funnels).toMatchObject([
    [
      { step: "read-urdu", kept: 30 },
      { step: "split-urdu", twins: ["split urdu 2"] },
      { after: "split-urdu", kept: 9 },
      { after: "split-urdu", kept: 10 },
    ],
  ]);
});
