import { InferenceSession, Tensor } from "onnxruntime-node";
import { test } from "vitest";
import { withBatch, withEnd } from "../../model/batch.ts";
import { recordEncoder, recordStep } from "../../model/onnx-graphs.ts";
import { TorchDecoder } from "../../model/torch-decoder.ts";
import { Transformer } from "../../model/transformer.ts";
import { toFloats } from "../../tensor/host.ts";
import { OnnxGraph } from "../../tensor/onnx-graph.ts";
import { OnnxOperations } from "../../tensor/onnx-operations.ts";
import { pack } from "../../tensor/packing.ts";
import { START_ID } from "../../text/subwords/tokenizer.ts";
import { example, expectClose, reversals, tinyLearner } from "../support/tiny-model.ts";

const integers = (values, shape = [values.length]) => new Tensor("int64", BigInt64Array.from(values, BigInt), shape);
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

function trainedModel() {
  const learner = tinyLearner({ learningRate: 0.05, warmup: 0 });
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

test("the recorded encode and step give libtorch's logits, with two hypotheses to a sentence", async () => {
  const { shape, stored, libtorchLogits } = trainedModel();
  const [encoder, stepper] = [await open(recordEncoder(shape, stored)), await open(recordStep(shape, stored))];
  const sources = [[3, 4, 5, 6], [7], [8, 9]];
  const hypotheses = sources.flatMap((source, index) => [example(source, [4, 3 + index]), example(source, [12, 11])]);

  const feeds = feedsOf(sources.map(withEnd));
  const source = await encoder.run(feeds);
  let caches = [0, 1].map(() => new Tensor(new Float32Array(), [2, hypotheses.length, 2, 0, 4]));
  for (let position = 0; position < 3; position++) {
    const output = await stepper.run({
      ...source,
      mask: feeds.mask,
      ids: integers(hypotheses.map(({ target }) => target[position - 1] ?? START_ID)),
      positions: integers(hypotheses.map(() => position)),
      "target.0": caches[0],
      "target.1": caches[1],
    });
    caches = [output["next.0"], output["next.1"]];
    const expected = hypotheses.flatMap((pair) => [...libtorchLogits([pair]).slice(13 * position, 13 * position + 13)]);
    expectClose(output.logits.data, expected, 1e-5);
  }
});

test("the pass over a known target records too", async () => {
  const { shape, stored, libtorchLogits } = trainedModel();
  const graph = new OnnxGraph();
  const model = new Transformer(new OnnxOperations(graph, stored, shape.width), shape);
  const [source, target] = ["source.", "target."].map((side) => {
    const input = (name, type, ...sizes) =>
      graph.input(
        side + name,
        type,
        sizes.map((size) => side + size),
      );
    const [ids, positions, cells] = ["ids", "positions", "cells"].map((name) => input(name, "integer", "tokens"));
    const rows = input("rows", "integer", "sentences", "length");
    return { ids, positions, layout: { cells, rows, mask: input("mask", "float", "sentences", 1, 1, "length") } };
  });
  graph.output("logits", model.logits(model.forward(source, target)), ["tokens", 13]);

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
