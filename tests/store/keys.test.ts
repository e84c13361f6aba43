import fc from "fast-check";
import { expect, test } from "vitest";
import { describeChanges } from "../../store/changes.ts";
import { checkpointKeyOf, keyOf, recipeOf } from "../../store/keys.ts";
import { planStep } from "../support/stores.ts";

const from = (step) => [{ step, output: "tokens" }];
const options = { dropout: 0.1, maxSteps: 100, checkpointSeconds: 300 };
const training = planStep("a", "train", options, { tokens: from("x") });
const digests = { x: "1", sameContent: "1", y: "2" };
const recipe = (change = {}) => recipeOf({ ...training, ...change }, ({ step }) => digests[step]);

test.each([
  ["its name", { name: "b", label: "train b" }, true, true],
  ["an unkeyed option", { options: { ...options, checkpointSeconds: 1 } }, true, true],
  ["where an input comes from", { inputs: { tokens: from("sameContent") } }, true, true],
  ["an empty role", { inputs: { tokens: from("x"), model: [] } }, true, true],
  ["a limit", { options: { ...options, maxSteps: 200 } }, false, true],
  ["another option", { options: { ...options, dropout: 0.2 } }, false, false],
  ["an input's content", { inputs: { tokens: from("y") } }, false, false],
  ["an input's role", { inputs: { dev: from("x") } }, false, false],
  ["a stored file", { files: [{ name: "a", digest: "3" }] }, false, false],
])("changing %s", (_, change, keepsKey, keepsCheckpoints) => {
  expect(keyOf(recipe(change)) === keyOf(recipe())).toBe(keepsKey);
  expect(checkpointKeyOf(recipe(change)) === checkpointKeyOf(recipe())).toBe(keepsCheckpoints);
});

test("a key survives storing the plan, and reordering its options", () => {
  const value = fc.oneof(fc.jsonValue(), fc.constant(undefined));
  fc.assert(
    fc.property(fc.dictionary(fc.string(), value), (given) => {
      const stored = JSON.parse(JSON.stringify(Object.fromEntries(Object.entries(given).reverse())));
      expect(keyOf(recipe({ options: stored }))).toBe(keyOf(recipe({ options: given })));
    }),
  );
});

test("a long option counts in full, and is not kept", () => {
  const [a, b] = ["a", "b"].map((last) => recipe({ options: { rows: "x".repeat(5000) + last } }));
  expect(keyOf(a)).not.toBe(keyOf(b));
  expect(JSON.stringify(a).length).toBeLessThan(300);
});

test("changes are put into words", () => {
  const after = recipe({ options: { ...options, dropout: 0.2 }, inputs: { tokens: from("y") } });
  expect(describeChanges(recipe(), after)).toEqual(["dropout changed from 0.1 to 0.2", 'its input "tokens" changed']);
  expect(describeChanges(undefined, after)).toEqual(["new"]);
  const sized = recipe({ options: { ...options, dropout: undefined } });
  expect(describeChanges(sized, recipe())).toEqual(["dropout changed from unset to 0.1"]);
});
