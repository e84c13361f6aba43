// Records the model's `encode` and `step` as two ONNX graphs, from the same code that trains.
import { OnnxGraph } from "../../tensor/onnx-graph.ts";
import { OnnxOperations } from "../../tensor/onnx-operations.ts";
import { FloatWeights, Int8Weights, type StoredWeights } from "../../tensor/onnx-weights.ts";
import type { Cache } from "../../tensor/operations.ts";
import { type ModelShape, stateSizesOf } from "../network.ts";
import { networkOf } from "../networks.ts";
import { cacheNames, carriedNames } from "./exported-graphs.ts";
import { OutputLayer } from "./onnx-likeliest.ts";

export interface Recording {
  shape: ModelShape;
  weights: StoredWeights;
  precision: "fp32" | "int8";
  /** `step` takes the `pieces` to choose from. */
  shortlist: boolean;
}

function gridOf(shape: ModelShape, length: string) {
  const { heads } = stateSizesOf(shape);
  return ["sentences", heads, length, shape.width / heads];
}

function startRecording({ shape, weights, precision }: Recording) {
  const graph = new OnnxGraph();
  const stored = new (precision === "int8" ? Int8Weights : FloatWeights)(graph, weights);
  return {
    graph,
    model: networkOf(new OnnxOperations(graph, stored, shape.width), shape),
    outputLayer: new OutputLayer(graph, stored, shape),
    ids: graph.input("ids", "int32", ["tokens"]),
    positions: graph.input("positions", "int32", ["tokens"]),
    mask: graph.input("source.mask", "float32", ["sentences", 1, 1, "length"]),
    outputCaches(role: "source" | "added", caches: Cache<string>[], length: string) {
      for (const [index, name] of cacheNames(role, caches.length).entries()) {
        graph.output(name, caches.flat()[index]!, "float32", gridOf(shape, length));
      }
    },
    outputCarried(prefix: string, carried: string[], rows: string) {
      for (const [index, name] of carriedNames(carried.length).entries()) {
        graph.output(prefix + name, carried[index]!, "float32", [rows, shape.width]);
      }
    },
  };
}

/** From the fields of a `Packing` to the caches of the source, and the first of what the decoder carries. */
export function recordEncoder(recording: Recording): Uint8Array {
  const { graph, model, ids, positions, mask, outputCaches, outputCarried } = startRecording(recording);
  const rows = graph.input("rows", "int32", ["sentences", "length"]);
  const cells = graph.input("cells", "int32", ["tokens"]);
  const { source, carried } = model.encode({ ids, positions, layout: { rows, cells, mask } });
  outputCaches("source", source, "length");
  outputCarried("", carried, "sentences");
  return graph.toBytes("encode");
}

/** From one token for each hypothesis and the decoder's state, to its `count` likeliest pieces and what is new in that state. */
export function recordStep(recording: Recording): Uint8Array {
  const { shape, shortlist } = recording;
  const { graph, model, ids, positions, mask, outputLayer, outputCaches, outputCarried } = startRecording(recording);
  const sizes = stateSizesOf(shape);
  const caches = (role: "source" | "target", length: string) => {
    const inputs = cacheNames(role, sizes[role]).map((name) => graph.input(name, "float32", gridOf(shape, length)));
    return Array.from({ length: sizes[role] }, () => inputs.splice(0, 2) as Cache<string>);
  };
  const state = {
    source: caches("source", "length"),
    sourceMask: mask,
    target: caches("target", "slots"),
    // The graph writes into no cache, and so needs no slots.
    places: { mask: graph.input("target.mask", "float32", ["sentences", 1, "hypotheses", "slots"]), slots: "" },
    carried: carriedNames(sizes.carried).map((name) => graph.input(name, "float32", ["tokens", shape.width])),
  };
  const { states, added, carried } = model.step(state, ids, positions);
  const count = graph.input("count", "int64", [1]);
  const next = shortlist
    ? outputLayer.likeliestAmong(graph.input("pieces", "int32", ["pieces"]), states, count)
    : outputLayer.likeliest(states, count);
  graph.output("next.logProbabilities", next.logProbabilities, "float32", ["tokens", "count"]);
  graph.output("next.ids", next.ids, "int32", ["tokens", "count"]);
  outputCaches("added", added, "hypotheses");
  outputCarried("next.", carried, "tokens");
  return graph.toBytes("step");
}
