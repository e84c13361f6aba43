import { existsSync, linkSync, mkdirSync, statSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { submitPlan } from "../../activities/submission/submission.ts";
import { stepKinds } from "../../plan/kinds.ts";
import { publishArtifact } from "../../store/artifacts.ts";
import { digestOf } from "../../store/digest.ts";
import { droppableRuns } from "../../store/drop-runs.ts";
import { findGarbage } from "../../store/garbage.ts";
import { findDamage } from "../../store/integrity.ts";
import { checkpointKeyOf, keyOf, recipeOf } from "../../store/keys.ts";
import { tryLease } from "../../store/leases.ts";
import { thisProcess } from "../../store/processes.ts";
import { bytesFreedBy, removeFromStore } from "../../store/removal.ts";
import { appendToLog, runStarted } from "../../store/run-log.ts";
import { workerLease } from "../../store/run-state.ts";
import { findOrCreateRun } from "../../store/runs.ts";
import { newStore, planOf, planStep, testFolder, writeFiles } from "../support/stores.ts";

const recipe = (step) => recipeOf(step, () => "an earlier input");
const garbageIn = (store, dropped) =>
  findGarbage(store, dropped).map(({ path, only }) => relative(store.home, path) + (only ? ` --${only}` : ""));

async function publish(store, step, summary = {}) {
  const draft = store.path("local", "draft");
  for (const output of stepKinds[step.kind].outputs) mkdirSync(join(draft, output), { recursive: true });
  return `artifacts/${(await publishArtifact(store, draft, recipe(step), { text: "", ...summary })).key}`;
}

test("a file frees its bytes only when its last link goes", () => {
  const folder = writeFiles(testFolder(), { original: "x".repeat(50_000) });
  const links = ["original", "b", "c", "d"].map((name) => join(folder, name));
  for (const link of links.slice(1)) linkSync(links[0], link);
  const size = statSync(links[0]).blocks * 512;
  fc.assert(
    fc.property(fc.shuffledSubarray(links), (removed) => {
      expect(bytesFreedBy(removed)).toEqual(removed.map((_, index) => (index === links.length - 1 ? size : 0)));
    }),
  );
});

test("a result stays if a run has it, or may yet arrive at it", async () => {
  const store = newStore();
  const source = planStep("source", "pairs", { rows: [] });
  const later = planStep("later", "sample", { size: 1 }, { corpus: [{ step: "source", output: "corpus" }] });
  const done = planStep("done", "pairs", { rows: [["a", "b"]] });
  const run = await findOrCreateRun(store, planOf(source, later, done));
  const needed = [await publish(store, later), await publish(store, done)];
  const unused = await publish(store, { ...later, options: { size: 2 } });
  expect(garbageIn(store)).toEqual([unused]);
  expect(garbageIn(store, [run])).toEqual(expect.arrayContaining([...needed, unused]));
});

test("an open training keeps its checkpoints, and a finished one its last", async () => {
  const store = newStore();
  const [open, finished, forgotten] = [1, 2, 3].map((seed) => planStep(`m${seed}`, "train", { seed, maxSteps: 20 }));
  await findOrCreateRun(store, planOf(open, finished));
  await publish(store, finished, { updates: 20 });
  const group = (step) => `checkpoints/${checkpointKeyOf(recipe(step))}`;
  for (const step of [open, finished, forgotten]) {
    for (const name of ["update-10", "update-20", "update-30.draft"]) {
      writeFiles(store.home, { [`${group(step)}/1/${name}/state.json`]: "" });
    }
  }
  expect(garbageIn(store).sort()).toEqual(
    [
      `${group(open)}/1/update-30.draft`,
      `${group(finished)}/1/update-10`,
      `${group(finished)}/1/update-20 --checkpoints`,
      `${group(finished)}/1/update-30.draft`,
      group(forgotten),
    ].sort(),
  );
});

test("whatever changed since a running run began stays, and that run cannot be dropped", async () => {
  const store = newStore();
  const step = planStep("source", "pairs", { rows: [] });
  const run = await findOrCreateRun(store, planOf(step));
  const lease = tryLease(store, workerLease);
  onTestFinished(() => lease.release());
  appendToLog(store, run.id, runStarted(thisProcess()));
  const [own, fresh, old] = [keyOf(recipe(step)), digestOf("fresh"), digestOf("old")].map((key) => `shards/${key}`);
  for (const folder of [own, fresh, old]) writeFiles(store.home, { [`${folder}/0/part`]: "" });
  for (const folder of [own, old]) utimesSync(join(store.home, folder), 1, 1);
  expect(garbageIn(store)).toEqual([old]);
  expect(() => droppableRuns(store, [run.id])).toThrow("is running");
});

test("unfinished work goes at once if its owner is dead, and after a day if that is on another machine", () => {
  const store = newStore();
  const remote = { ...thisProcess(), host: "another", started: "?" };
  const owners = { alive: thisProcess(), dead: { ...thisProcess(), started: "?" }, fresh: remote, old: remote };
  for (const [name, owner] of Object.entries(owners)) {
    const folder = writeFiles(store.path("temporary", name), { "owner.json": JSON.stringify(owner) });
    if (name === "old" || name === "alive") utimesSync(folder, 1, 1);
  }
  expect(garbageIn(store)).toEqual(["temporary/dead", "temporary/old"]);
});

test("answers that were paid for go only on request, even when no run names them", () => {
  const store = newStore();
  const [answers, archive] = ["endpoint", "archive"].map((url) => `downloads/${digestOf(url)}`);
  writeFiles(store.home, { [`${answers}/${digestOf("request")}.json`]: '""', [`${archive}/whole`]: "" });
  expect(garbageIn(store).sort()).toEqual([`${answers} --answers`, archive].sort());
});

test.each([
  ["load", { reference: "trial-1/parent" }],
  ["load", { reference: "trial/parent" }],
  ["split", { keep: "trial-1/split" }],
])("a run that another names in %s %j is dropped only with that one", async (kind, options) => {
  const store = newStore();
  await findOrCreateRun(store, planOf(planStep("parent", "train")));
  await findOrCreateRun(store, { ...planOf(planStep("user", kind, options)), experiment: "child" });
  expect(() => droppableRuns(store, ["trial-1"])).toThrow("trial-1 must stay, because child-1 uses");
  expect(droppableRuns(store, ["trial-1", "child-1"])).toHaveLength(2);
});

test("gc waits for a submission, and then keeps the unused file that it took up", async () => {
  const store = newStore();
  const [wanted, unwanted] = ["wanted", "unwanted"].map(digestOf);
  writeFiles(store.path("files"), { [wanted]: "", [unwanted]: "" });
  const files = [{ name: "a", digest: wanted }];
  const plan = planOf({ ...planStep("source", "read"), files });
  const submitting = submitPlan(store, { plan, files: [{ ...files[0], path: "a" }], unpinned: new Map(), notes: [] });
  await Promise.all([removeFromStore(store, () => findGarbage(store)), submitting]);
  expect([wanted, unwanted].map((name) => existsSync(store.path("files", name)))).toEqual([true, false]);
});

test("a stray file does not condemn the result that it lies in", async () => {
  const store = newStore();
  const model = join(store.home, await publish(store, planStep("m", "train", {})), "model");
  writeFiles(model, { "Thumbs.db": "x" });
  expect((await findDamage(store, false)).damage).toMatchObject([{ paths: [join(model, "Thumbs.db")] }]);
});

test("nothing is removed if the lease was taken over while choosing", async () => {
  const store = newStore();
  const path = join(store.home, await publish(store, planStep("m", "train", {})));
  function chooseTooSlowly() {
    onTestFinished(tryLease(store, "upkeep", -1000).release);
    return [{ path }];
  }
  await expect(removeFromStore(store, chooseTooSlowly)).rejects.toThrow("Try again");
  expect(existsSync(path)).toBe(true);
});
