// Records the model's `encode` and `step` as two ONNX graphs, from the same code that trains.
import { OnnxGraph } from "../tensor/onnx-graph.ts";
import { OnnxOperations } from "../tensor/onnx-operations.ts";
import { FloatWeights, Int8Weights, type StoredWeights } from "../tensor/onnx-weights.ts";
import type { Cache } from "../tensor/operations.ts";
import { cacheNames } from "./exported-graphs.ts";
import { OutputLayer } from "./onnx-likeliest.ts";
import { type ModelShape, Transformer } from "./transformer.ts";

export interface Recording {
  shape: ModelShape;
  weights: StoredWeights;
  precision: "fp32" | "int8";
  /** `step` takes the `pieces` to choose from. */
  shortlist: boolean;
}

const gridOf = ({ heads, width }: ModelShape, length: string) => ["sentences", heads, length, width / heads];

function startRecording({ shape, weights, precision }: Recording) {
  const graph = new OnnxGraph();
  const stored = new (precision === "int8" ? Int8Weights : FloatWeights)(graph, weights);
  return {
    graph,
    model: new Transformer(new OnnxOperations(graph, stored, shape.width), shape),
    outputLayer: new OutputLayer(graph, stored, shape),
    ids: graph.input("ids", "int32", ["tokens"]),
    positions: graph.input("positions", "int32", ["tokens"]),
    mask: graph.input("source.mask", "float32", ["sentences", 1, 1, "length"]),
    outputCaches(role: "source" | "added", caches: Cache<string>[], length: string) {
      for (const [index, name] of cacheNames(role, shape.layers).entries()) {
        graph.output(name, caches.flat()[index]!, "float32", gridOf(shape, length));
      }
    },
  };
}

/** From the fields of a `Packing` to each layer's cache of the source. */
export function recordEncoder(recording: Recording): Uint8Array {
  const { graph, model, ids, positions, mask, outputCaches } = startRecording(recording);
  const rows = graph.input("rows", "int32", ["sentences", "length"]);
  const cells = graph.input("cells", "int32", ["tokens"]);
  outputCaches("source", model.encode({ ids, positions, layout: { rows, cells, mask } }), "length");
  return graph.toBytes("encode");
}

/** From one token for each hypothesis and the caches, to its `count` likeliest pieces and its new keys and values. */
export function recordStep(recording: Recording): Uint8Array {
  const { shape, shortlist } = recording;
  const { graph, model, ids, positions, mask, outputLayer, outputCaches } = startRecording(recording);
  const caches = (role: "source" | "target", length: string) => {
    const inputs = cacheNames(role, shape.layers).map((name) => graph.input(name, "float32", gridOf(shape, length)));
    return Array.from({ length: shape.layers }, () => inputs.splice(0, 2) as Cache<string>);
  };
  const state = {
    source: caches("source", "length"),
    sourceMask: mask,
    target: caches("target", "slots"),
    // The graph writes into no cache, and so needs no slots.
    places: { mask: graph.input("target.mask", "float32", ["sentences", 1, "hypotheses", "slots"]), slots: "" },
  };
  const { states, added } = model.step(state, ids, positions);
  const count = graph.input("count", "int64", [1]);
  const next = shortlist
    ? outputLayer.likeliestAmong(graph.input("pieces", "int32", ["pieces"]), states, count)
    : outputLayer.likeliest(states, count);
  graph.output("next.logProbabilities", next.logProbabilities, "float32", ["tokens", "count"]);
  graph.output("next.ids", next.ids, "int32", ["tokens", "count"]);
  outputCaches("added", added, "hypotheses");
  return graph.toBytes("step");
}
