import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { countTargetTokens } from "../../model/batch.ts";
import { Passes } from "../../model/training/passes.ts";
import { bridge, isOutOfMemory } from "../../tensor/bridge.ts";
import { shapeOf, toFloats } from "../../tensor/host.ts";
import { Tape } from "../../tensor/tape.ts";
import { askForTooMuch, example, expectClose, reversals, tinyLearner } from "../support/tiny-model.ts";

/** The allocator really fails, late in any pass of more than `rows` target rows. */
function withMemoryFor(rows, use) {
  const { backward } = Tape.prototype;
  const spy = vi.spyOn(Tape.prototype, "backward").mockImplementation(function (output, gradient) {
    const isTooLarge = shapeOf(gradient)[0] > rows;
    backward.call(this, output, gradient);
    if (isTooLarge) askForTooMuch();
  });
  try {
    return use();
  } finally {
    spy.mockRestore();
  }
}

test("when memory runs out, the batch is split, and gradient and loss stay the same", () => {
  const batches = [reversals(10), reversals(100, { seed: 2 })];
  const [roomy, cramped] = [tinyLearner(), tinyLearner()];
  const tokens = roomy.computeGradients(batches);
  expect(withMemoryFor(96, () => cramped.computeGradients(batches))).toBe(tokens);
  expectClose(toFloats(cramped.gradients.flat), toFloats(roomy.gradients.flat), 1e-5);
  expect(cramped.lossSum).toBeCloseTo(roomy.lossSum, 2);
});

test("a pair that does not fit alone is an error that leaks nothing", () => {
  const learner = tinyLearner();
  learner.update([reversals(5)]);
  const tensors = bridge().countTensors();
  expect(() => withMemoryFor(0, () => learner.update([reversals(5)]))).toThrow(/memory ran out on a single pair/);
  expect(bridge().countTensors()).toBe(tensors);
});

test("other errors are not taken for a lack of memory", () => {
  expect(isOutOfMemory(new Error("CUDA out of memory. Tried to allocate 2.00 GiB"))).toBe(true);
  expect(isOutOfMemory(new Error("CUDA error: an illegal memory access was encountered"))).toBe(false);
});

test("a few long pairs do not make many short ones pad to their length", () => {
  const [short, long] = [reversals(150), [example(Array(100).fill(5), [6])]];
  expect(new Passes(false, 2048).of([[...short, ...long]])).toEqual([long, short]);
});

test("however passes are merged and shrunk, they hold every pair once", () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(sizes, fc.boolean(), fc.nat(4), (counts, merges, failures) => {
      const batches = counts.map((count, seed) => reversals(count, { seed }));
      const passes = new Passes(merges, 100);
      expect(passes.of(batches)).toHaveLength(merges ? 1 : batches.length);
      for (let failure = 0; failure < failures; failure++) {
        const large = passes.of(batches).find((pass) => pass.length > 1);
        if (large) passes.shrinkBelow(large);
      }
      const pairs = passes.of(batches).flat();
      expect([new Set(pairs).size, pairs.length]).toEqual([batches.flat().length, batches.flat().length]);
      expect(countTargetTokens(pairs)).toBe(countTargetTokens(batches.flat()));
    }),
  );
});
