import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withBatch } from "../../model/batch.ts";
import { TorchDecoder } from "../../model/translating/torch-decoder.ts";
import * as aten from "../../tensor/aten.ts";
import { bridge } from "../../tensor/bridge.ts";
import { overwrite, toFloats } from "../../tensor/host.ts";
import { scope } from "../../tensor/scope.ts";
import { example, expectClose, reversals, tinyLearner, tinyLstm } from "../support/tiny-model.ts";

const pytorch = JSON.parse(readFileSync(new URL("../fixtures/lstm.json", import.meta.url), "utf8"));
const batch = pytorch.batch.map(([source, target]) => example(source, target));

function logitsOf({ weights, shape }, examples) {
  const { model } = new TorchDecoder(weights, shape);
  return withBatch(examples, weights.placement, ({ source, target }) =>
    toFloats(model.logits(model.forward(source, target))).subarray(0, target.layout.packing.tokens * shape.targetSize),
  );
}

describe.each(pytorch.models)("against PyTorch's own LSTM (bidirectional: $shape.bidirectional)", (expected) => {
  function learnerLikePyTorch(settings = {}) {
    const learner = tinyLearner({ shape: { ...tinyLstm, ...expected.shape }, ...settings });
    const { master } = learner.weights;
    expect(master.specs.map(({ name }) => name).sort()).toEqual(Object.keys(expected.weights).sort());
    for (const { name } of master.specs) overwrite(master.get(name), Float32Array.from(expected.weights[name]));
    learner.weights.refresh();
    return learner;
  }

  test("the logits match", () => {
    expectClose(logitsOf(learnerLikePyTorch(), batch), expected.logits, 1e-5);
  });

  test.each([
    ["float32", 2e-6],
    ["bfloat16", 5e-3],
    ["float16", 1e-3],
  ])("the gradients match in %s", (precision, tolerance) => {
    const learner = learnerLikePyTorch({ precision });
    learner.computeGradients([batch]);
    for (const [name, gradient] of Object.entries(expected.gradients))
      expectClose(toFloats(learner.gradients.get(name)), gradient, tolerance, name);
  });
});

test("a sentence's logits, and the summed gradient, do not depend on the batches", () => {
  const learner = tinyLearner({ shape: { ...tinyLstm, bidirectional: true } });
  const gradientOf = (batches) => {
    learner.computeGradients(batches);
    return toFloats(learner.gradients.flat);
  };
  const ids = fc.array(fc.integer({ min: 3, max: 12 }), { maxLength: 9 });
  fc.assert(
    fc.property(fc.array(fc.tuple(ids, ids), { minLength: 1, maxLength: 11, size: "max" }), (pairs) => {
      const examples = pairs.map(([source, target]) => example(source, target));
      const alone = examples.flatMap((one) => [...logitsOf(learner, [one])]);
      expectClose(logitsOf(learner, examples), alone, 1e-5);
      expectClose(gradientOf([examples]), gradientOf(examples.map((one) => [one])), 1e-5);
    }),
    { numRuns: 10 },
  );
});

test("with dropout, the gradient is the slope of the loss, and a pass frees its tensors", () => {
  const learner = tinyLearner({ shape: tinyLstm, dropout: 0.3, labelSmoothing: 0 });
  const batches = [reversals(9)];
  learner.computeGradients(batches);
  const tensors = bridge().countTensors();
  const { gradients, weights } = learner;
  scope(() => {
    const [start, direction] = [weights.master.flat, gradients.flat].map((flat) => aten.addScalar(flat, 0));
    const [higher, lower] = [0.01, -0.01].map((distance) => {
      aten.copy_(weights.master.flat, aten.add(start, direction, distance));
      learner.lossSum = 0;
      const tokens = learner.computeGradients(batches);
      return learner.lossSum / tokens;
    });
    expect((higher - lower) / 0.02 / aten.item(aten.norm(direction)) ** 2).toBeCloseTo(1, 2);
  });
  expect(bridge().countTensors()).toBe(tensors);
});
