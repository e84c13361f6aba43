// What needs no MLflow server.
import { expect, test } from "vitest";
import { dictionary, experiment, read, split, terminology, train, wordForWord } from "../../index.ts";
import { readRecord } from "../../report/data/record.ts";
import { followAndSend } from "../../report/mlflow/follow.ts";
import { viewOf } from "../../report/mlflow/view.ts";
import { forgetRun } from "../../store/drop-runs.ts";
import { newStore } from "../support/stores.ts";
import { stageRun } from "./staged-run.ts";

test("each system has its counts of terms, and their shares", async () => {
  const plan = experiment("trial", () => {
    const data = split(read("urdu", { name: "urdu", source: "ur", target: "en" }), { dev: 5, test: 5 });
    const terms = dictionary([["ek", "one"]], { source: "ur", target: "en" });
    return terminology({ word: wordForWord(data), neural: train("model", data) }, data.test, terms);
  }).plan();
  const store = newStore();
  const { run, start, finish } = await stageRun(store, plan);
  start();
  await finish("terminology", {
    testSet: { name: "news" },
    measures: [{ name: "all", of: 8 }, { name: "unseen", of: 0 }, { name: "letter ß" }],
    scores: [
      { system: "word", counts: { all: 0 }, intervals: {} },
      { system: "neural", counts: { all: 6, unseen: 0, "letter ß": 3 }, intervals: { all: [40, 93] } },
    ],
  });
  const sent = viewOf(readRecord(store, run)).children.map(({ name, scores }) => [
    name,
    Object.fromEntries(scores.map(({ key, value }) => [key.replace("terminology/news/", ""), value])),
  ]);
  expect(Object.fromEntries(sent)).toEqual({
    word: { all: 0, all_percent: 0 },
    neural: { all: 6, all_percent: 75, all_percent_low: 40, all_percent_high: 93, unseen: 0, "letter ß": 3 },
  });
});

test("a run that was dropped is no longer followed", async () => {
  const store = newStore();
  const { run } = await stageRun(store);
  forgetRun(store, run);
  await expect(followAndSend(store, run, undefined, { onNews() {} })).rejects.toThrow("trial-1 is gone");
});
