import type { OnnxGraph } from "./onnx-graph.ts";
import type { FloatWeights } from "./onnx-weights.ts";
import {
  type Cache,
  type CachePlaces,
  LAYER_NORM_EPSILON,
  type LinearWeights,
  MAX_POSITIONS,
  type Operations,
  sinusoids,
} from "./operations.ts";
import { MASKED } from "./packing.ts";

/** Inputs of the graph that carry a `Packing`: [sentences, length], [tokens] and [sentences, 1, 1, length]. */
export interface OnnxLayout {
  rows: string;
  cells: string;
  mask: string;
}

/** The operations as nodes of an ONNX graph, for inference. A grid is [sentences, heads, length, head size]. */
export class OnnxOperations implements Operations<string, OnnxLayout> {
  readonly #graph: OnnxGraph;
  readonly #weights: FloatWeights;
  readonly #width: number;
  readonly #beforeRelu = new Map<string, string>();

  constructor(graph: OnnxGraph, weights: FloatWeights, width: number) {
    this.#graph = graph;
    this.#weights = weights;
    this.#width = width;
  }

  embed(table: string, ids: string, positions: string): string {
    const graph = this.#graph;
    const waves = graph.constant("sinusoids", sinusoids(this.#width), [MAX_POSITIONS, this.#width]);
    const scaled = graph.node("Mul", [this.#weights.embeddings(table, ids), graph.float(Math.sqrt(this.#width))]);
    return graph.node("Add", [scaled, graph.node("Gather", [waves, positions])]);
  }

  linear(x: string, names: LinearWeights, activation?: "relu"): string {
    const bias = names.bias && this.#weights.floats(names.bias);
    const output = this.#weights.multiply(x, { weight: names.weight, bias, beforeRelu: this.#beforeRelu.get(x) });
    if (!activation) return output;
    const rectified = this.#graph.node("Relu", [output]);
    this.#beforeRelu.set(rectified, output);
    return rectified;
  }

  layerNorm(x: string, name: string): string {
    const inputs = [x, this.#weights.floats(`${name}.weight`), this.#weights.floats(`${name}.bias`)];
    return this.#graph.node("LayerNormalization", inputs, { epsilon: { float: LAYER_NORM_EPSILON } });
  }

  dropout(x: string): string {
    return x;
  }

  skipsLayer(): boolean {
    return false;
  }

  residual(x: string, branch: string): string {
    return this.#graph.node("Add", [x, branch]);
  }

  selfAttention(projected: string, layout: OnnxLayout, heads: number, causal: boolean): string {
    const [queries, ...cache] = this.#spread(projected, layout, 3, heads);
    const mask = causal ? this.#causalMask(layout) : layout.mask;
    return this.#collect(this.#attend(queries!, cache as Cache<string>, mask, heads), layout);
  }

  crossAttention(queries: string, layout: OnnxLayout, keysValues: string, source: OnnxLayout, heads: number): string {
    const [grid] = this.#spread(queries, layout, 1, heads);
    return this.#collect(this.#attend(grid!, this.toCache(keysValues, source, heads), source.mask, heads), layout);
  }

  toCache(keysValues: string, layout: OnnxLayout, heads: number): Cache<string> {
    return this.#spread(keysValues, layout, 2, heads) as Cache<string>;
  }

  /** A graph cannot change its inputs, and to copy a cache is slow. So the new token gets a score of its own. */
  cachedSelfAttention(projected: string, [keys, values]: Cache<string>, { mask }: CachePlaces<string>, heads: number) {
    const graph = this.#graph;
    const [queries, key, value] = this.#bySentence(projected, keys, 3, heads) as [string, string, string];
    const ownProduct = graph.node("ReduceSum", [graph.node("Mul", [queries, key]), graph.integers([3])]);
    const scores = [graph.node("Mul", [ownProduct, this.#scale(heads)]), this.#scores(queries, keys, mask, heads)];
    const weights = graph.node("Softmax", [graph.node("Concat", scores, { axis: 3 })]);
    const sizes = graph.node("Concat", [graph.integers([1]), graph.node("Shape", [mask], { start: 3 })], { axis: 0 });
    const [own, earlier] = graph.nodeWithOutputs(2, "Split", [weights, sizes], { axis: 3 }) as [string, string];
    const output = graph.node("Add", [graph.node("MatMul", [earlier, values]), graph.node("Mul", [value, own])]);
    return { output: this.#joinHeads(output), added: [key, value] as Cache<string> };
  }

  cachedCrossAttention(queries: string, cache: Cache<string>, mask: string, heads: number): string {
    const [grid] = this.#bySentence(queries, cache[0], 1, heads);
    return this.#joinHeads(this.#attend(grid!, cache, mask, heads));
  }

  #attend(queries: string, [keys, values]: Cache<string>, mask: string, heads: number): string {
    const graph = this.#graph;
    return graph.node("MatMul", [graph.node("Softmax", [this.#scores(queries, keys, mask, heads)]), values]);
  }

  /** onnxruntime makes one product of the transposition, the product and the scale. */
  #scores(queries: string, keys: string, mask: string, heads: number): string {
    const graph = this.#graph;
    const products = graph.node("MatMul", [queries, graph.transpose(keys, [0, 1, 3, 2])]);
    return graph.node("Add", [graph.node("Mul", [products, this.#scale(heads)]), mask]);
  }

  #scale(heads: number): string {
    return this.#graph.float((this.#width / heads) ** -0.5);
  }

  #causalMask({ rows }: OnnxLayout): string {
    const graph = this.#graph;
    const length = graph.node("Shape", [rows], { start: 1 });
    const square = graph.node("Expand", [graph.float(MASKED), graph.node("Concat", [length, length], { axis: 0 })]);
    return graph.node("Trilu", [square, graph.integers(1)]);
  }

  /** From [tokens, parts × width], a grid for each part. */
  #spread(packed: string, { rows }: OnnxLayout, parts: number, heads: number): string[] {
    const padded = this.#graph.node("Gather", [packed, rows]);
    return this.#split(this.#graph.reshape(padded, [0, 0, parts * heads, -1]), parts);
  }

  /** From [sentences × hypotheses, parts × width], a grid for each part whose length is the hypotheses. */
  #bySentence(rows: string, cache: string, parts: number, heads: number): string[] {
    const graph = this.#graph;
    const sizes = [graph.node("Shape", [cache], { end: 1 }), graph.integers([-1, parts * heads, this.#width / heads])];
    return this.#split(graph.node("Reshape", [rows, graph.node("Concat", sizes, { axis: 0 })]), parts);
  }

  /** From [sentences, length, parts × heads, head size]. */
  #split(byToken: string, parts: number): string[] {
    const byHead = this.#graph.transpose(byToken, [0, 2, 1, 3]);
    return parts === 1
      ? [byHead]
      : this.#graph.nodeWithOutputs(parts, "Split", [byHead], { axis: 1, num_outputs: parts });
  }

  #collect(grid: string, { cells }: OnnxLayout): string {
    return this.#graph.node("Gather", [this.#joinHeads(grid), cells]);
  }

  /** To [sentences × length, width]. */
  #joinHeads(grid: string): string {
    return this.#graph.reshape(this.#graph.transpose(grid, [0, 2, 1, 3]), [-1, this.#width]);
  }
}
