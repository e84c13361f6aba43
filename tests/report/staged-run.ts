// A run whose log and artifacts the test writes, so that it can stand at any point without a training.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { writeTable } from "../../datasets/parquet.ts";
import { sentenceColumns, sentencesFile } from "../../evaluation/summary.ts";
import { compare, experiment, read, split, train, wordForWord } from "../../index.ts";
import { stepKinds } from "../../plan/kinds.ts";
import { publishArtifact } from "../../store/artifacts.ts";
import { holderOf, tryLease } from "../../store/leases.ts";
import { thisProcess } from "../../store/processes.ts";
import { appendToLog, runStarted, stepFinished } from "../../store/run-log.ts";
import { workerLease } from "../../store/run-state.ts";
import { findOrCreateRun } from "../../store/runs.ts";
import { testFolder } from "../support/stores.ts";
import { result, system } from "./support.ts";

export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

const validationAt = (update) => ({
  ...{ update, epoch: 1, learningRate: 0.001, trainingLoss: 3 / update },
  ...{ perplexity: 2 + 9 / update, accuracy: 50, chrf: 60 - 40 / update },
});

/** The systems are `word` and `neural`, which is the training `model`. */
export function smallPlan({ name = "trial", parameters = {}, testSet = "news", ...options } = {}) {
  return experiment(name, parameters, () => {
    const data = split(read("urdu", { name: "urdu", source: "ur", target: "en" }), { dev: 5, test: 5 });
    return compare({ word: wordForWord(data), neural: train("model", data, options) }, { [testSet]: data.test });
  }).plan();
}

export async function stageRun(store, plan = smallPlan()) {
  const run = await findOrCreateRun(store, plan);
  const log = (...events) => appendToLog(store, run.id, ...events);

  async function finish(step, summary, fill = async () => {}) {
    const { kind, options } = plan.steps.find(({ name }) => name === step);
    const draft = join(testFolder(), "draft");
    for (const output of stepKinds[kind].outputs) mkdirSync(join(draft, output), { recursive: true });
    await fill(draft);
    const recipe = { kind, version: 1, options, inputs: { of: [run.id, step] }, files: [] };
    const artifact = await publishArtifact(store, draft, recipe, { text: "done", ...summary });
    log(stepFinished(step, artifact, false));
    return artifact;
  }

  return {
    run,
    log,
    finish,
    /** With this process as its worker. */
    start(step = "model") {
      if (!holderOf(store, workerLease)) onTestFinished(tryLease(store, workerLease).release);
      const worker = thisProcess();
      log(runStarted(worker), { type: "attempt-started", step, worker, pid: 1, device: "cpu", threads: 1 });
    },
    validate: (updates, step = "model") =>
      log(...updates.map((update) => ({ type: "step-event", step, event: "validation", data: validationAt(update) }))),
    finishTraining(updates) {
      const columns = Object.fromEntries(Object.keys(validationAt(1)).map((name) => [name, "real"]));
      const write = (draft) => writeTable(join(draft, "curve", "curve.parquet"), columns, updates.map(validationAt));
      return finish("model", { best: validationAt(updates.at(-1)), settings: { layers: 2 } }, write);
    },
    finishComparison(chrfs, reference = "Open it.") {
      const { testSets, systems } = plan.steps.find(({ name }) => name === "compare").options;
      const testSet = testSets[0].name;
      const scores = systems.map((name, index) => system(name, chrfs[index], { testSet }));
      const pairs = result(scores).pairs.map((pair) => ({ ...pair, testSet }));
      const rows = systems.flatMap((system) =>
        range(0, 9).map((row) => ({
          ...{ testSet, row, source: `کھولو ${row}`, reference, system, member: 0, translation: "open" },
          ...{ seen: 0, bleu: 9, chrf: 9, ter: 9 },
        })),
      );
      const write = (draft) => writeTable(join(draft, "scores", sentencesFile), sentenceColumns, rows);
      return finish("compare", { systems, testSets, scores, pairs, notRun: [], notes: [], samples: [] }, write);
    },
    end: (status) => log({ type: "run-ended", status }),
  };
}
