import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { experiment, read, split, train } from "kunar";
import { expect, test } from "vitest";
import { lanesFor, plannedLanes } from "../../activities/lanes.ts";
import { newCheckpointFolder } from "../../store/checkpoints.ts";
import { newStore } from "../support/stores.ts";

/** Trainings by name, with `from` as a name too. */
function planOf(trainings) {
  return experiment("toy", () => {
    const data = split(read("text", { source: "hi", target: "en" }), { dev: 1, test: 1 });
    const models = {};
    for (const [seed, [name, { from, ...options }]] of Object.entries(trainings).entries()) {
      models[name] = train(name, data, { ...options, seed, from: models[from] });
    }
  }).plan({});
}

const lanesOf = (trainings) => Object.keys(trainings).map((name) => plannedLanes(planOf(trainings), name));
const child = { from: "parent" };

test.each([
  ["a chain has all the cores", { parent: {}, child }, [1, 1]],
  ["like trainings share them", { a: {}, b: {}, c: {} }, [3, 3, 3]],
  ["children share them after their parent has had them all", { parent: {}, a: child, b: child }, [1, 2, 2]],
  ["a short training takes none from a long one", { long: {}, short: { maxSteps: 5000 } }, [1, 1]],
  ["nor does a small model from a large one", { large: { layers: 6, width: 512 }, small: {} }, [1, 1]],
  ["nor a baseline from a parent", { alone: {}, parent: {}, a: child, b: child }, [1, 1, 1, 1]],
])("%s", (_, trainings, expected) => {
  expect(lanesOf(trainings)).toEqual(expected);
});

test("there are never more lanes than trainings that end a chain", () => {
  const shapes = fc.array(fc.tuple(fc.nat(6), fc.integer({ min: 1, max: 200_000 })), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(shapes, (shapes) => {
      const entries = shapes.map(([parent, maxSteps], index) => [
        `t${index}`,
        { maxSteps, from: parent < index ? `t${parent}` : undefined },
      ]);
      const leaves = entries.filter(([name]) => !entries.some(([, { from }]) => from === name)).length;
      for (const lanes of lanesOf(Object.fromEntries(entries))) expect(lanes >= 1 && lanes <= leaves).toBe(true);
    }),
    { numRuns: 30 },
  );
});

test("a training that has a checkpoint keeps its lanes when another is added", () => {
  const store = newStore();
  const recipe = { kind: "train", options: {} };
  const lanesIn = (trainings) => lanesFor(store, planOf(trainings), "a", "key", recipe);
  expect([lanesIn({ a: {}, b: {} }), lanesIn({ a: {} })]).toEqual([2, 1]);
  writeFileSync(join(newCheckpointFolder(store, recipe), "checkpoint"), "");
  expect(lanesIn({ a: {}, b: {} })).toBe(1);
});
