import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { compare, dictionary, ensemble, model, pairs, split, tag, terminology, train } from "kunar";
import { expect, test } from "vitest";
import { loadStep } from "../../activities/steps/load.ts";
import { pinPlan, submitPlan } from "../../activities/submission/submission.ts";
import { hasUnknownTraining } from "../../evaluation/leaks.ts";
import { stepKinds } from "../../plan/kinds.ts";
import { publishArtifact } from "../../store/artifacts.ts";
import { storedFilePath } from "../../store/files.ts";
import { appendToLog, stepFinished } from "../../store/run-log.ts";
import { planOf, stepOf } from "../plan/support.ts";
import { runStep } from "../support/step.ts";
import { newStore, testFolder, writeFiles } from "../support/stores.ts";

const urduToEnglish = { name: "urdu", source: "ur", target: "en" };
const data = () => split(pairs([], urduToEnglish), { dev: 1, test: 1 });
const pin = (body, store = newStore()) => pinPlan(store, planOf(body), {});

function saved(target = {}) {
  const sides = { source: { language: "hi", pipeline: [] }, target: { language: "en", pipeline: [], ...target } };
  const description = { format: 1, architecture: { layers: 2 }, sides };
  return model(writeFiles(testFolder(), { "model.json": JSON.stringify(description) }));
}

test.each([
  ["translates into de, but urdu has en references", () => compare({ a: saved({ language: "de" }) }, data().test)],
  [
    "was trained on transliterated targets",
    () => compare({ a: [saved(), ensemble([saved({ pipeline: [{ kind: "transliterate" }] })])] }, data().test),
  ],
  [
    "terminology: .* translates into de",
    () => terminology({ a: saved({ language: "de" }) }, data().test, dictionary([["a", "b"]], urduToEnglish)),
  ],
  ["translates into de", () => compare({ a: tag(saved({ byTag: { "<2de>": "de" } }), "<2de>") }, data().test)],
  ['initialize a: "layers" is 6, but its parent has 2', () => train("a", data(), { from: saved(), layers: 6 })],
  [
    'initialize b: "layers" is 6, but its parent has 2',
    () => train("b", data(), { from: train("a", data(), { from: saved(), layers: 2 }), layers: 6 }),
  ],
  ["does not describe a model", () => model(writeFiles(testFolder(), { "model.json": '{"format":1}' }))],
])("submission refuses: %s", async (message, body) => {
  await expect(pin(body)).rejects.toThrow(new RegExp(message));
});

test("a loaded model is scored in the language that its tag asks for", async () => {
  const multilingual = () => saved({ language: "de", byTag: { "<2de>": "de", "<2en>": "en" } });
  const { plan } = await pin(() => compare({ a: tag(multilingual(), "<2en>") }, data().test));
  expect(stepOf(plan, "compare").options.systems).toEqual(["a"]);
});

test("a loaded model that writes lower case is noted", async () => {
  const pipeline = [{ kind: "normalize", rules: ["lowercase"] }];
  const { plan } = await pin(() => compare({ cased: saved(), lower: saved({ pipeline }) }, data().test));
  expect(stepOf(plan, "compare").options.lowercased).toEqual(["lower"]);
});

test.each([true, false])("a finished model remembers an ancestor of unknown training data: %s", async (isUnknown) => {
  const store = newStore();
  const first = await pin(() => train("child", data(), { from: isUnknown ? saved() : undefined }), store);
  const run = await submitPlan(store, first);
  for (const { name, kind } of first.plan.steps) {
    const draft = store.path("temporary", name);
    for (const output of stepKinds[kind].outputs) mkdirSync(join(draft, output), { recursive: true });
    if (kind === "split") writeFiles(draft, { "train/part-00000.parquet": "rows" });
    const artifact = await publishArtifact(store, draft, { kind, options: { name } }, { text: "" });
    appendToLog(store, run.id, stepFinished(name, artifact, false));
  }

  const second = await pin(() => model(`${run.id}/child`), store);
  await submitPlan(store, second);
  const files = second.files.map(({ name, digest }) => ({ name, path: storedFilePath(store, digest) }));
  const { output } = await runStep(loadStep, { options: {}, files });
  expect(hasUnknownTraining([output("seen")])).toBe(isUnknown);
});
