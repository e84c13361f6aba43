import { expect, test } from "vitest";
import { estimatePlan } from "../../cli/estimate.ts";
import { experiment, presets, read, split, train } from "../../index.ts";
import { estimateCosts } from "../../plan/estimate.ts";
import { newStore } from "../support/stores.ts";

const planOf = (options) =>
  experiment("trial", () => {
    const data = split(read("data", { name: "data", source: "de", target: "en" }), { dev: 1000 });
    return train("child", data, { from: train("parent", data, options) });
  }).plan({});

function costs(options, pairs = 30_000, facts = {}) {
  const rowsOf = ({ step }) => (step === "read-data" ? pairs : undefined);
  const known = { isCached: () => false, rowsOf, savedShapeOf: () => undefined, updatesDone: () => 0, ...facts };
  return estimateCosts(planOf(options), { card: false, cores: 2, bfloat16: true }, known);
}

test("a training's time is near the measured 9,980 tokens a second, from its soonest stop to its limit", () => {
  const [least, most] = costs({ ...presets.small, maxSteps: 15_000 }).get("parent").seconds;
  expect(most / ((15_000 * 2048) / 9980)).toBeCloseTo(1, 0.5);
  expect(least / most).toBeCloseTo((6 * 250) / 15_000);
});

test("the estimate follows sized defaults, a parent's shape, checkpoints and the cache", () => {
  const most = (all, step) => all.get(step).seconds[1];
  expect(most(costs({}, 1e6), "parent")).toBeGreaterThan(30 * most(costs({}), "parent"));
  expect(most(costs(presets.base), "child")).toBeGreaterThan(5 * most(costs(presets.small), "child"));
  expect(most(costs({}, 30_000, { updatesDone: () => 50_000 }), "parent")).toBeCloseTo(most(costs({}), "parent") / 2);
  expect(costs({}, 30_000, { isCached: (step) => step === "parent" }).has("parent")).toBe(false);
});

test("days of training warn on a CPU, and not on a card", () => {
  const warnings = (options, device) =>
    estimatePlan(newStore(), { plan: planOf(options), files: [] }, { device, cores: 8 }).warnings.join();
  expect(warnings(presets.base, "cpu")).toMatch(/On this CPU, training may take .* to \d+ days/);
  expect(warnings(presets.base, "cuda:0")).not.toContain("CPU");
  expect(warnings(presets.tiny, "cpu")).not.toContain("CPU");
});
