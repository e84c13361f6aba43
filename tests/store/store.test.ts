import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findArtifact, outputFolder, publishArtifact } from "../../store/artifacts.ts";
import { hashUserFile, keepFile, storedFilePath } from "../../store/files.ts";
import { keyOf, recipeOf } from "../../store/keys.ts";
import { thisProcess } from "../../store/processes.ts";
import { findOrCreateRun, findRun } from "../../store/runs.ts";
import { sharedPlan } from "../../store/shared-plans.ts";
import { Store, storeFormat } from "../../store/store.ts";
import { removeAbandonedFolders } from "../../store/temporary.ts";
import { newStore, planOf, planStep, testFolder, writeFiles } from "../support/stores.ts";

test("a store of a newer format is refused untouched", () => {
  const home = writeFiles(testFolder(), { "store.json": JSON.stringify({ format: storeFormat + 1 }) });
  expect(() => new Store(home)).toThrow(/has format 2.*Upgrade Kunar/);
  expect(readdirSync(home)).toEqual(["store.json"]);
});

test("only the unfinished work of dead processes is cleared away", async () => {
  const store = newStore();
  const owners = {
    alive: thisProcess(),
    dead: { ...thisProcess(), started: "before a reboot" },
    remote: { ...thisProcess(), host: "another", started: "?" },
  };
  for (const [name, owner] of Object.entries(owners)) {
    writeFiles(store.path("temporary", name), { "owner.json": JSON.stringify(owner) });
  }
  await removeAbandonedFolders(store);
  expect(readdirSync(store.path("temporary")).sort()).toEqual(["alive", "remote"]);
});

describe("artifacts", () => {
  const recipe = (options = {}) => recipeOf(planStep("a", "filter", options), () => "");
  const publish = (store, files, options) =>
    publishArtifact(store, writeFiles(testFolder(), files), recipe(options), { text: "" });
  const files = { "corpus/a": "1", "dropped/a": "2" };

  test("the first writer of a key wins, even in a race", async () => {
    const store = newStore();
    const results = await Promise.all(["x", "y", "z"].map((text) => publish(store, { ...files, "corpus/a": text })));
    expect(results[1]).toEqual(results[0]);
    expect(results[2]).toEqual(results[0]);
    const path = join(outputFolder(store, keyOf(recipe()), "corpus"), "a");
    expect((await hashUserFile(store, "a", path)).digest).toBe(results[0].outputs.corpus.files.a);
  });

  test("an output's digest follows its own names and bytes, and nothing else", async () => {
    const store = newStore();
    const first = await publish(store, files, { n: 1 });
    const otherDropped = await publish(store, { ...files, "dropped/a": "3" }, { n: 2 });
    const renamed = await publish(store, { "corpus/b": "1", "dropped/a": "2" }, { n: 3 });
    expect(otherDropped.outputs.corpus.digest).toBe(first.outputs.corpus.digest);
    expect(otherDropped.outputs.dropped.digest).not.toBe(first.outputs.dropped.digest);
    expect(renamed.outputs.corpus.digest).not.toBe(first.outputs.corpus.digest);
  });

  test("a draft that lacks an output never appears", async () => {
    const store = newStore();
    await expect(publish(store, { "corpus/a": "1" })).rejects.toThrow();
    expect(findArtifact(store, keyOf(recipe()))).toBeUndefined();
  });
});

describe("users' files", () => {
  test("are copied, so that editing one changes nothing in the store", async () => {
    const store = newStore();
    const path = join(writeFiles(testFolder(), { a: "first" }), "a");
    const found = await hashUserFile(store, "a", path);
    expect(existsSync(store.path("files"))).toBe(false);
    await keepFile(store, found);
    writeFileSync(path, "other");
    expect(readFileSync(storedFilePath(store, found.digest), "utf8")).toBe("first");
    expect((await hashUserFile(store, "a", path)).digest).not.toBe(found.digest);
  });

  test("one that changes between hashing and copying is refused", async () => {
    const store = newStore();
    const path = join(writeFiles(testFolder(), { a: "first" }), "a");
    const found = await hashUserFile(store, "a", path);
    writeFileSync(path, "other");
    await expect(keepFile(store, found)).rejects.toThrow(/changed while it was being read/);
    expect(existsSync(storedFilePath(store, found.digest))).toBe(false);
  });

  test("an artifact's file is linked", async () => {
    const store = newStore();
    const path = join(writeFiles(store.path("artifacts", "key"), { a: "text" }), "a");
    const found = await hashUserFile(store, "a", path);
    await keepFile(store, found);
    expect(statSync(storedFilePath(store, found.digest)).ino).toBe(statSync(path).ino);
  });
});

describe("runs", () => {
  const plan = (size) => planOf(planStep("a", "sample", { size }));

  test("the same plan is the same run, and an experiment's name means its latest", async () => {
    const store = newStore();
    const ids = [];
    for (const size of [1, 2, 1]) ids.push((await findOrCreateRun(store, plan(size))).id);
    expect(ids).toEqual(["trial-1", "trial-2", "trial-1"]);
    expect([undefined, "trial", "trial-2"].map((name) => findRun(store, name).id)).toEqual([
      "trial-1",
      "trial-1",
      "trial-2",
    ]);
    expect(() => findRun(store, "../trial")).toThrow(/no run or experiment/);
  });

  test("a plan is parsed once, unless its run is deleted and another takes its id", async () => {
    const store = newStore();
    const { id } = await findOrCreateRun(store, plan(1));
    expect(sharedPlan(store, id)).toBe(sharedPlan(store, id));
    rmSync(store.path("runs", id), { recursive: true });
    expect(() => sharedPlan(store, id)).toThrow("There is no run");
    await findOrCreateRun(store, plan(20));
    expect(sharedPlan(store, id)).toEqual(plan(20));
  });

  test("simultaneous submissions share a run only if they share a plan", async () => {
    const store = newStore();
    const [a, b, c] = await Promise.all([1, 1, 2].map((size) => findOrCreateRun(store, plan(size))));
    expect(a.id).toBe(b.id);
    expect(c.id).not.toBe(a.id);
  });
});
