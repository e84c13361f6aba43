import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { failureOf } from "../../activities/failures.ts";
import { performJob } from "../../activities/perform.ts";
import { attemptStep } from "../../activities/wrapper.ts";
import { UserError } from "../../plan/errors.ts";
import { outputFolder } from "../../store/artifacts.ts";
import { currentState } from "../../store/run-state.ts";
import { findOrCreateRun } from "../../store/runs.ts";
import { newStore, planOf, planStep } from "../support/stores.ts";

/** The real wrapper around a made-up step, computed in this process. */
async function harness(step, { store = newStore(), options = {} } = {}) {
  const run = await findOrCreateRun(store, planOf(planStep("a", "train", options)));
  const withComputeProcess = (_, signal, use) =>
    use({
      perform: (job) =>
        performJob(job, async () => step, signal).then(
          (reply) => ({ reply }),
          (error) => ({ failure: error.crash ? { cause: "crash", message: "killed" } : failureOf(error) }),
        ),
    });
  const state = () => currentState(store, run).steps[0];
  return {
    store,
    state,
    model: () => readFileSync(join(outputFolder(store, state().key, "model"), "file"), "utf8"),
    attempt: (request, signal = new AbortController().signal) =>
      attemptStep({ store, withComputeProcess }, { run: run.id, step: "a", ...request }, signal),
  };
}

function finishWith(context, text) {
  writeFileSync(join(context.output("model"), "file"), text);
  return { text };
}

async function attemptsUntilFinal(step, limit = 30) {
  const { attempt, state } = await harness(step);
  let attempts = 1;
  while (!(await attempt()).final && attempts < limit) attempts++;
  return { attempts, error: state().error };
}

test("two runs that need one step compute it once", async () => {
  let computed = 0;
  const step = { run: async (context) => finishWith(context, `result ${++computed}`) };
  const first = await harness(step, { options: { checkpointSeconds: 1 } });
  const second = await harness(step, { store: first.store, options: { checkpointSeconds: 2 } });
  await Promise.all([first.attempt(), second.attempt()]);
  expect([first.model(), second.model()]).toEqual(["result 1", "result 1"]);
  expect([first.state().cached, second.state().cached]).toEqual([false, true]);
});

test("a failed attempt leaves nothing behind", async () => {
  const { attempt, store } = await harness({
    async run(context) {
      finishWith(context, "half");
      throw new Error("bug");
    },
  });
  await attempt();
  expect(existsSync(store.path("artifacts"))).toBe(false);
  expect(readdirSync(store.path("temporary"))).toEqual([]);
});

test("what an attempt does to its options does not reach the next", async () => {
  const step = { run: ({ options }) => Promise.reject(new Error(`took ${options.weights.pop()}`)) };
  const { attempt } = await harness(step, { options: { weights: [1, 2] } });
  await attempt();
  expect((await attempt()).failure.message).toBe("took 2");
});

test("bad input fails at once, under the step's label", async () => {
  const step = { run: () => Promise.reject(new UserError("a.txt is empty.")) };
  expect(await attemptsUntilFinal(step)).toEqual({ attempts: 1, error: "train a: a.txt is empty." });
});

test("a bug is tried three times", async () => {
  const { attempts, error } = await attemptsUntilFinal({ run: () => Promise.reject(new TypeError("bug")) });
  expect(attempts).toBe(3);
  expect(error).toMatch(/^train a: bug/);
});

test("crashes are retried for as long as new checkpoints come", async () => {
  const crashingAfter = (nextUpdate) => ({
    async run({ record }) {
      record({ type: "checkpoint", message: "saved", data: { update: nextUpdate() } });
      throw { crash: true };
    },
  });
  let update = 0;
  expect((await attemptsUntilFinal(crashingAfter(() => ++update))).attempts).toBe(30);
  expect((await attemptsUntilFinal(crashingAfter(() => 1))).attempts).toBe(8);
});

test("a full disk says so, and is never the last attempt", async () => {
  const { attempt, state } = await harness({
    run: () => Promise.reject(new Error('IO Error: Could not write file "part": No space left on device')),
  });
  expect(await attempt()).toMatchObject({ failure: { cause: "disk" }, final: false });
  expect(state().error).toContain("the disk is full");
});

test("being stopped is no failure", async () => {
  const { attempt } = await harness({ run: async ({ signal }) => signal.throwIfAborted() });
  for (let count = 0; count < 10; count++) {
    expect(await attempt({}, AbortSignal.abort())).toMatchObject({ failure: { cause: "stopped" }, final: false });
  }
});

test("checkpoints reach steps that differ only in their limits", async () => {
  const step = {
    async run(context) {
      writeFileSync(join(context.checkpoints.own, "checkpoint"), "");
      return finishWith(context, `${context.checkpoints.earlier.length} earlier`);
    },
  };
  const store = newStore();
  const results = [];
  for (const options of [{ maxSteps: 1 }, { maxSteps: 2 }, { maxSteps: 2, seed: 2 }]) {
    const { attempt, model } = await harness(step, { store, options });
    await attempt();
    results.push(model());
  }
  expect(results).toEqual(["0 earlier", "1 earlier", "0 earlier"]);
});

function shardedStep(shards, ran = []) {
  return {
    countShards: async () => shards,
    async runShard(_, shard, folder) {
      ran.push(shard);
      writeFileSync(join(folder, "part"), `<${shard}>`);
    },
    finish: async (context, folders) =>
      finishWith(context, folders.map((folder) => readFileSync(join(folder, "part"))).join("")),
  };
}

test.each([
  [0, ""],
  [1, "<0>"],
])("a step of %i shards needs one call", async (shards, expected) => {
  const { attempt, model } = await harness(shardedStep(shards));
  expect(await attempt()).toEqual({ reply: {} });
  expect(model()).toBe(expected);
});

test("a finished shard is not run again, and none may be missing", async () => {
  const ran = [];
  const { attempt, model, store } = await harness(shardedStep(3, ran));
  expect(await attempt()).toMatchObject({ reply: { shards: 3 } });
  for (const shard of [2, 0, 2]) await attempt({ shards: 3, shard });
  expect((await attempt({ shards: 3 })).final).toBe(true);
  for (const forged of [{ shards: 1 }, { shards: 3, shard: 3 }, { shard: 1 }]) {
    await expect(attempt(forged)).rejects.toThrow("its shards are not those in the store");
  }
  await attempt({ shards: 3, shard: 1 });
  await attempt({ shards: 3 });
  expect(ran).toEqual([2, 0, 1]);
  expect(model()).toBe("<0><1><2>");
  expect(readdirSync(store.path("shards"))).toEqual([]);
});

test.each([
  [[1, 0, 1], "<0 after 0><1 after 1>"],
  [[2, 1], "<0 after 0><1 after 0><2 after 2>"],
])("in rounds of %j, a shard is given the folders of the rounds before", async (rounds, expected) => {
  const { attempt, model } = await harness({
    ...shardedStep(rounds),
    async runShard(_, shard, folder, earlier) {
      const finished = earlier.filter((other) => readdirSync(other).includes("part"));
      writeFileSync(join(folder, "part"), `<${shard} after ${finished.length}>`);
    },
  });
  const { shards } = (await attempt()).reply;
  for (let shard = 0; shard < shards; shard++) await attempt({ shards, shard });
  if (shards) await attempt({ shards });
  expect(model()).toBe(expected);
});
