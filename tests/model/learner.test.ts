import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withBatch } from "../../model/batch.ts";
import { TorchDecoder } from "../../model/translating/torch-decoder.ts";
import { bridge } from "../../tensor/bridge.ts";
import { overwrite, toFloats } from "../../tensor/host.ts";
import { example, expectClose, reversals, tinyLearner } from "../support/tiny-model.ts";

const pytorch = JSON.parse(readFileSync(new URL("../fixtures/transformer.json", import.meta.url), "utf8"));
const batches = pytorch.batches.map((batch) => batch.map(([source, target]) => example(source, target)));

function learnerLikePyTorch(settings = {}) {
  const learner = tinyLearner({ learningRate: 0.02, warmup: 4, betas: [0.9, 0.998], clipNorm: 1, ...settings });
  const { master } = learner.weights;
  for (const { name } of master.specs) overwrite(master.get(name), Float32Array.from(pytorch.weights[name]));
  learner.weights.refresh();
  return learner;
}

function expectAllClose(tensors, expected, tolerance) {
  expect(tensors.specs.map(({ name }) => name).sort()).toEqual(Object.keys(expected).sort());
  for (const { name } of tensors.specs) expectClose(toFloats(tensors.get(name)), expected[name], tolerance, name);
}

function cosine(a, b) {
  const dot = (x, y) => x.reduce((sum, value, index) => sum + value * y[index], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

describe("against PyTorch's own Transformer layers", () => {
  test("the logits match", () => {
    const { weights, shape } = learnerLikePyTorch();
    const { model } = new TorchDecoder(weights, shape);
    const logits = withBatch(batches[0], weights.placement, ({ source, target }) =>
      toFloats(model.logits(model.forward(source, target))),
    );
    expectClose(logits.subarray(0, pytorch.logits.length), pytorch.logits, 1e-5);
  });

  test("the gradients of two accumulated batches match", () => {
    const learner = learnerLikePyTorch();
    learner.computeGradients(batches);
    expectAllClose(learner.gradients, pytorch.gradients, 1e-6);
  });

  test("ten clipped Adam steps on a warm-up schedule match", () => {
    const learner = learnerLikePyTorch();
    const losses = pytorch.losses.map(() => {
      learner.lossSum = 0;
      const tokens = learner.update(batches);
      return learner.lossSum / tokens;
    });
    expectClose(losses, pytorch.losses, 1e-5);
    expectAllClose(learner.weights.master, pytorch.trained, 1e-4);
  });

  test.each(["bfloat16", "float16"])("%s gradients point the same way", (precision) => {
    const learner = learnerLikePyTorch({ precision });
    learner.computeGradients(batches);
    const expected = learner.gradients.specs.flatMap(({ name }) => pytorch.gradients[name]);
    expect(cosine(toFloats(learner.gradients.flat), expected)).toBeGreaterThan(0.995);
  });
});

test("in bf16, the gradients of thousands of equal tokens still add up", () => {
  const [exact, rounded] = ["float32", "bfloat16"].map((precision) => {
    const learner = learnerLikePyTorch({ precision });
    learner.computeGradients([Array(4000).fill(example([5], [6]))]);
    return learner.gradients;
  });
  for (const name of ["embedding", "output.bias", "decoder.norm.weight", "decoder.norm.bias"]) {
    const expected = toFloats(exact.get(name));
    expectClose(toFloats(rounded.get(name)), expected, 0.05 * Math.max(...expected.map(Math.abs)), name);
  }
});

test.each([
  { tiedEmbeddings: false, sharedVocabulary: true },
  { tiedEmbeddings: true, sharedVocabulary: false },
  { postNorm: true, biases: true, activation: "swish", splitSinusoids: true, normEpsilon: 1e-5 },
  { postNorm: true, biases: true, activation: "gelu", embeddingScale: 1 },
])("with every dropout on, each weight's gradient is the slope of the loss (%o)", (shape) => {
  const rates = { dropout: 0.2, attentionDropout: 0.2, activationDropout: 0.2 };
  const learner = tinyLearner({ shape, labelSmoothing: 0, ...rates });
  const { master } = learner.weights;
  const loss = () => {
    learner.lossSum = 0;
    const tokens = learner.computeGradients(batches);
    return learner.lossSum / tokens;
  };
  for (const { name } of master.specs) {
    loss();
    const [weight, gradient] = [toFloats(master.get(name)), toFloats(learner.gradients.get(name))];
    const size = Math.hypot(...gradient);
    const [above, below] = [1e-3, -1e-3].map((step) => {
      overwrite(
        master.get(name),
        weight.map((value, index) => value + (step * gradient[index]) / size),
      );
      return loss();
    });
    overwrite(master.get(name), weight);
    expect(Math.abs((above - below) / 2e-3 - size), name).toBeLessThan(0.002 + 0.03 * size);
  }
});

describe("options of an update", () => {
  const weightsOf = (tensors) =>
    Object.fromEntries(tensors.specs.map(({ name }) => [name, toFloats(tensors.get(name))]));

  test("frozen parts stay as they are, even under weight decay", () => {
    const learner = tinyLearner({ freeze: ["encoder", "embeddings"], weightDecay: 0.1 });
    const before = weightsOf(learner.weights.master);
    learner.update(batches);
    const after = weightsOf(learner.weights.master);
    const changed = Object.keys(after).filter((name) => after[name].join() !== before[name].join());
    expect(changed).toEqual(Object.keys(after).filter((name) => name.startsWith("decoder.")));
  });

  test("weight decay shrinks each weight by the rate times the decay, apart from its gradient", () => {
    const [plain, decayed] = [0, 0.5].map((weightDecay) => tinyLearner({ weightDecay, learningRate: 0.1, warmup: 0 }));
    const before = toFloats(plain.weights.master.flat);
    for (const learner of [plain, decayed]) learner.update(batches);
    const expected = toFloats(plain.weights.master.flat).map((value, index) => value - 0.05 * before[index]);
    expectClose(toFloats(decayed.weights.master.flat), expected, 1e-5);
  });

  test("the average moves towards the weights by one part in its span", () => {
    const learner = tinyLearner({ averageOver: 2, learningRate: 0.05, warmup: 0 });
    for (let update = 0; update < 10; update++) learner.update(batches);
    const before = toFloats(learner.published.master.flat);
    learner.update(batches);
    const expected = toFloats(learner.weights.master.flat).map((value, index) => (value + before[index]) / 2);
    expectClose(toFloats(learner.published.master.flat), expected, 1e-6);
  });

  test("LayerDrop skips decoder layers at its rate, and no encoder layer unless the whole decoder is skipped", () => {
    const learner = tinyLearner({ layerDrop: { decoder: 0.3 } });
    const skipped = Array.from({ length: 200 }, () => {
      learner.update([batches[0]]);
      const isIdle = (layer) => toFloats(learner.gradients.get(`${layer}.self.out`)).every((value) => value === 0);
      expect(isIdle("encoder.1")).toBe(isIdle("decoder.0") && isIdle("decoder.1"));
      return isIdle("decoder.0");
    });
    expect(Math.abs(skipped.filter(Boolean).length - 60)).toBeLessThan(20);
  });

  test("word dropout shows the unknown mark on the side that it is set for", () => {
    const learner = tinyLearner({ shape: { tiedEmbeddings: false }, wordDropout: { source: 0.5 } });
    learner.computeGradients(batches);
    const sawUnknown = (side) =>
      toFloats(learner.gradients.get(`${side}.embedding`))
        .slice(0, 8)
        .some(Boolean);
    expect([sawUnknown("source"), sawUnknown("target")]).toEqual([true, false]);
  });
});

describe("in fp16", () => {
  test("the loss's scale is taken out of the gradients again", () => {
    const learner = learnerLikePyTorch({ precision: "float16" });
    learner.computeGradients(batches);
    expectAllClose(learner.gradients, pytorch.gradients, 0.01);
  });

  test("an update that overflows changes nothing and halves the scale, until one fits", () => {
    const learner = learnerLikePyTorch({ precision: "float16" });
    const before = toFloats(learner.weights.master.flat);
    learner.lossScale.state = { factor: 2 ** 20, streak: 5 };
    learner.update(batches);
    expect(learner.lossScale.state).toEqual({ factor: 2 ** 19, streak: 0 });
    expect(toFloats(learner.weights.master.flat)).toEqual(before);
    for (let update = 0; update < 12; update++) learner.update(batches);
    expect(learner.weightsAreFinite()).toBe(true);
    expect(toFloats(learner.weights.master.flat)).not.toEqual(before);
  });
});

test("memory is flat over 2,000 updates", () => {
  const learner = tinyLearner({ shape: { layers: 1, width: 32, feedForward: 64 }, dropout: 0.1 });
  const measure = (from, to) => {
    for (let seed = from; seed < to; seed++) learner.update([reversals(8 + (seed % 24), { seed, longest: 12 })]);
    return { tensors: bridge().countTensors(), megabytes: process.memoryUsage.rss() / 2 ** 20 };
  };
  const early = measure(0, 500);
  const late = measure(500, 2500);
  expect(late.tensors).toBe(early.tensors);
  // One update's activations take about 1 MB, so losing even a twentieth of them would show.
  expect(late.megabytes - early.megabytes).toBeLessThan(64);
});
