import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  compare,
  dictionary,
  experiment,
  pairs,
  pretrain,
  pretrained,
  read,
  replaceTerms,
  split,
  tag,
  train,
} from "kunar";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { pretrainedStep } from "../../activities/steps/pretrained.ts";
import { pinPlan, submitPlan } from "../../activities/submission/submission.ts";
import { filesIn } from "../../store/disk.ts";
import { withDownloadFolder } from "../../store/downloads.ts";
import { keyOf, recipeOf } from "../../store/keys.ts";
import { copyOfMarian, Hub, marianFolder } from "../support/marian.ts";
import { runStep } from "../support/step.ts";
import { newStore, testFolder, writeFiles } from "../support/stores.ts";

beforeEach(() => {
  for (const name of ["HF_ENDPOINT", "HF_TOKEN"]) vi.stubEnv(name, "");
});
afterEach(() => vi.unstubAllEnvs());

async function setUp() {
  const [hub, store] = [await Hub.forThisTest(), newStore()];
  const pin = (body = () => pretrained(hub.name), name = "trial") =>
    pinPlan(store, experiment(name, body).plan(), { modelHub: hub.origin });
  const lend = (address, use) => withDownloadFolder(store, address, new AbortController().signal, use);
  const run = ({ plan }) => runStep(pretrainedStep, { options: plan.steps[0].options, withDownloadFolder: lend });
  return { hub, store, pin, run };
}

const revisionOf = ({ plan }) => plan.steps[0].options.published.revision;
const keyOfFirst = ({ plan }) => keyOf(recipeOf(plan.steps[0], () => ""));

test("an experiment keeps its first revision, and needs no hub once it has the files", async () => {
  const { hub, store, pin, run } = await setUp();
  const first = hub.publish("swish");
  const pinned = await pin();
  await submitPlan(store, pinned);
  const second = hub.publish("relu");
  expect((await run(pinned)).summary).toMatchObject({ name: hub.name, revision: first, licence: "mit" });
  expect(revisionOf(await pin())).toBe(first);
  expect(revisionOf(await pin(undefined, "other"))).toBe(second);
  expect(keyOfFirst(await pin(undefined, "other"))).not.toBe(keyOfFirst(pinned));
  expect(keyOfFirst(await pin(() => pretrained(hub.name, { revision: first }), "other"))).toBe(keyOfFirst(pinned));

  hub.close();
  expect((await run(await pin())).summary.revision).toBe(first);
  expect(revisionOf(await pin(undefined, "other"))).toBe(first);
  const unknown = await pin(() => pretrained("tests/another"));
  await expect(submitPlan(store, unknown)).rejects.toThrow("could not be asked for tests/another");
});

test("a download resumes, and a wrong one is not kept", async () => {
  const { hub, pin, run } = await setUp();
  hub.publish("swish");
  hub.faults = ["changed", "cut"];
  const pinned = await pin();
  await expect(run(pinned)).rejects.toThrow(/pytorch_model.bin could not be downloaded: its size or checksum/);
  await run(pinned);
  const ranges = hub.requests.filter(({ server }) => server === "storage").map(({ range }) => range);
  expect(ranges).toEqual([undefined, undefined, "bytes=5000-"]);
});

test("the token goes to the hub alone", async () => {
  const { hub, store, pin, run } = await setUp();
  vi.stubEnv("HF_TOKEN", "hf_made_up\n");
  hub.publish("gelu");
  const pinned = await pin();
  await submitPlan(store, pinned);
  await run(pinned);
  const sent = new Set(hub.requests.map(({ server, authorization }) => `${server} ${authorization}`));
  expect([...sent]).toEqual(["hub Bearer hf_made_up", "storage undefined"]);
  for (const file of filesIn(store.home)) expect(readFileSync(join(store.home, file)).includes("made_up")).toBe(false);
});

test("another kind of model is refused before its weights are fetched", async () => {
  const { hub, pin } = await setUp();
  hub.publish("swish", { "config.json": '{"model_type":"t5"}' });
  await expect(pin()).rejects.toThrow("pretrained opus-mt-hi-en: this is not a Marian model");
  expect(hub.requests.filter(({ path }) => path.endsWith(".bin"))).toEqual([]);
});

const data = (target = "en") => split(pairs([], { name: "urdu", source: "ur", target }), { dev: 1, test: 1 });
const parent = (options?) => pretrained(marianFolder("swish"), options);

const text = () => read(join(writeFiles(testFolder(), { "text.txt": "گھر\n" }), "text.txt"), { language: "ur" });

function withoutWeights() {
  const folder = copyOfMarian("swish");
  rmSync(join(folder, "pytorch_model.bin"));
  return pretrained(folder);
}

test.each([
  ["gives no such model at the revision main", () => pretrained("tests/misspelt")],
  ["neither a folder nor a name", () => pretrained("./nowhere")],
  ["it lacks model.safetensors or pytorch_model.bin", withoutWeights],
  ['is a folder, which has no "revision"', () => parent({ revision: "main" })],
  ['"layers" is 6, but its parent has 2', () => train("child", data(), { from: parent(), layers: 6 })],
  ["comes without its optimiser", () => train("child", data(), { from: parent(), inherit: true })],
  ["cuts its source and its target differently", () => pretrain("more", text(), { from: parent() })],
  ["translates into en, but the references are in de", () => compare({ a: parent() }, data("de").test)],
])("submission refuses: %s", async (message, body) => {
  const { pin } = await setUp();
  await expect(async () => pin(body)).rejects.toThrow(message);
});

test("a comparison learns which systems descend from a published model", async () => {
  const { pin } = await setUp();
  const { plan } = await pin(() => {
    const urdu = data("eng");
    const grandchild = train("grandchild", urdu, { from: train("child", urdu, { from: parent() }) });
    const tagged = tag(pretrained(marianFolder("relu")), ">>eng<<");
    const british = replaceTerms(parent(), dictionary([["lorry", "truck"]], { source: "eng-GB", target: "eng" }));
    return compare({ alone: train("alone", urdu), grandchild, both: [parent(), tagged], british }, urdu.test);
  });
  expect(plan.steps.at(-1).options.published).toEqual([
    { system: "grandchild", parents: ["swish"] },
    { system: "both", parents: ["swish", "relu"] },
    { system: "british", parents: ["swish"] },
  ]);
});
