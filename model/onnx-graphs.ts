// Records the model's `encode` and `step` as two ONNX graphs, from the same code that trains.
import { OnnxGraph } from "../tensor/onnx-graph.ts";
import { OnnxOperations } from "../tensor/onnx-operations.ts";
import type { StoredTensor } from "../tensor/safetensors.ts";
import { type ModelShape, Transformer } from "./transformer.ts";

type StoredWeights = ReadonlyMap<string, StoredTensor>;

const cacheOf = ({ heads, width }: ModelShape, rows: string, length: string) => [2, rows, heads, length, width / heads];

function startRecording(shape: ModelShape, weights: StoredWeights) {
  const graph = new OnnxGraph();
  return {
    graph,
    model: new Transformer(new OnnxOperations(graph, weights, shape.width), shape),
    ids: graph.input("ids", "integer", ["tokens"]),
    positions: graph.input("positions", "integer", ["tokens"]),
    mask: graph.input("mask", "float", ["sentences", 1, 1, "length"]),
  };
}

/** From the fields of a `Packing` to `source.N`, each layer's cache of the source. */
export function recordEncoder(shape: ModelShape, weights: StoredWeights): Uint8Array {
  const { graph, model, ids, positions, mask } = startRecording(shape, weights);
  const rows = graph.input("rows", "integer", ["sentences", "length"]);
  const cells = graph.input("cells", "integer", ["tokens"]);
  for (const [layer, cache] of model.encode({ ids, positions, layout: { rows, cells, mask } }).entries()) {
    graph.output(`source.${layer}`, cache, cacheOf(shape, "sentences", "length"));
  }
  return graph.toBytes("encode");
}

/** From one token for each hypothesis, `mask`, `source.N` and `target.N`, to `logits` and `next.N`. */
export function recordStep(shape: ModelShape, weights: StoredWeights): Uint8Array {
  const { graph, model, ids, positions, mask } = startRecording(shape, weights);
  const caches = (name: string, rows: string, length: string) =>
    Array.from({ length: shape.layers }, (_, layer) =>
      graph.input(`${name}.${layer}`, "float", cacheOf(shape, rows, length)),
    );
  const state = {
    source: caches("source", "sentences", "length"),
    sourceMask: mask,
    target: caches("target", "tokens", "past"),
  };
  const { logits, target } = model.step(state, ids, positions);
  graph.output("logits", logits, ["tokens", shape.targetSize]);
  for (const [layer, cache] of target.entries()) graph.output(`next.${layer}`, cache, cacheOf(shape, "tokens", "now"));
  return graph.toBytes("step");
}
