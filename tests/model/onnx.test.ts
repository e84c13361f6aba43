import fc from "fast-check";
import { InferenceSession, Tensor } from "onnxruntime-node";
import { expect, test } from "vitest";
import { withBatch, withEnd } from "../../model/batch.ts";
import { networkOf } from "../../model/networks.ts";
import { TorchDecoder } from "../../model/translating/torch-decoder.ts";
import { toFloats } from "../../tensor/host.ts";
import { OnnxGraph } from "../../tensor/onnx-graph.ts";
import { OnnxOperations } from "../../tensor/onnx-operations.ts";
import { FloatWeights, quantizeRows } from "../../tensor/onnx-weights.ts";
import { pack } from "../../tensor/packing.ts";
import { START_ID } from "../../text/subwords/tokenizer.ts";
import { expectClose, reversals, tinyLearner, tinyLstm } from "../support/tiny-model.ts";

const integers = (values, shape = [values.length]) => new Tensor(values, shape);
const open = (bytes) => InferenceSession.create(bytes, { intraOpNumThreads: 1 });

function feedsOf(sentences, prefix = "") {
  const { ids, positions, cells, rows, mask, length } = pack(sentences);
  return {
    [`${prefix}ids`]: integers(ids),
    [`${prefix}positions`]: integers(positions),
    [`${prefix}cells`]: integers(cells),
    [`${prefix}rows`]: integers(rows, [sentences.length, length]),
    [`${prefix}mask`]: new Tensor(mask, [sentences.length, 1, 1, length]),
  };
}

function trainedModel(kind) {
  const learner = tinyLearner({ shape: kind, learningRate: 0.05, warmup: 0 });
  for (let seed = 0; seed < 5; seed++) learner.update([reversals(8, { seed })]);
  const { weights, shape } = learner;
  const { master } = weights;
  const { model } = new TorchDecoder(weights, shape);
  return {
    shape,
    stored: new Map(master.specs.map((spec) => [spec.name, { ...spec, values: toFloats(master.get(spec.name)) }])),
    libtorchLogits: (examples) =>
      withBatch(examples, weights.placement, ({ source, target }) =>
        toFloats(model.logits(model.forward(source, target))).subarray(0, target.layout.packing.tokens * 13),
      ),
  };
}

test.each([{}, tinyLstm])("the recorded pass over a known target gives libtorch's logits: %j", async (kind) => {
  const { shape, stored, libtorchLogits } = trainedModel(kind);
  const graph = new OnnxGraph();
  const model = networkOf(new OnnxOperations(graph, new FloatWeights(graph, stored), shape.width), shape);
  const [source, target] = ["source.", "target."].map((side) => {
    const input = (name, type, ...sizes) =>
      graph.input(
        side + name,
        type,
        sizes.map((size) => side + size),
      );
    const [ids, positions, cells] = ["ids", "positions", "cells"].map((name) => input(name, "int32", "tokens"));
    const rows = input("rows", "int32", "sentences", "length");
    return { ids, positions, layout: { cells, rows, mask: input("mask", "float32", "sentences", 1, 1, "length") } };
  });
  graph.output("logits", model.logits(model.forward(source, target)), "float32", ["tokens", 13]);

  const examples = reversals(5);
  const { logits } = await (await open(graph.toBytes("forward"))).run({
    ...feedsOf(
      examples.map((pair) => withEnd(pair.source)),
      "source.",
    ),
    ...feedsOf(
      examples.map((pair) => [START_ID, ...pair.target]),
      "target.",
    ),
  });
  expectClose(logits.data, libtorchLogits(examples), 1e-5);
});

test("a quantised weight is within half a step of its value", () =>
  fc.assert(
    fc.property(fc.float32Array({ minLength: 12, maxLength: 12, min: -100, max: 100, noNaN: true }), (values) => {
      const { bytes, scales } = quantizeRows(values, 4);
      for (const [index, value] of values.entries()) {
        const step = scales[index >> 2];
        expect(Math.abs(bytes[index] * step - value)).toBeLessThanOrEqual(0.501 * step + 1e-30);
      }
    }),
  ));
