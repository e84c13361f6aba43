import type { OnnxGraph } from "./onnx-graph.ts";
import { recordLoop } from "./onnx-loop.ts";
import type { FloatWeights } from "./onnx-weights.ts";
import {
  type Activation,
  type Cache,
  type CachePlaces,
  type EmbeddingStyle,
  LAYER_NORM_EPSILON,
  type LinearWeights,
  MAX_POSITIONS,
  type Operations,
  type Recurred,
  type Recurrence,
  type SmoothActivation,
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

  embed(table: string, ids: string, positions?: string, style: EmbeddingStyle = {}): string {
    const graph = this.#graph;
    const width = this.#weights.stored.get(table)!.shape[1]!;
    const waves =
      positions && graph.constant("sinusoids", sinusoids(width, style.splitSinusoids), [MAX_POSITIONS, width]);
    const scaled = graph.node("Mul", [
      this.#weights.embeddings(table, ids),
      graph.float(style.embeddingScale ?? Math.sqrt(width)),
    ]);
    return waves ? this.add(scaled, graph.node("Gather", [waves, positions])) : scaled;
  }

  linear(x: string, names: LinearWeights, activation?: Activation): string {
    const bias = names.bias && this.#weights.floats(names.bias);
    const output = this.#weights.multiply(x, { weight: names.weight, bias, beforeRelu: this.#beforeRelu.get(x) });
    if (!activation) return output;
    if (activation === "tanh") return this.#graph.node("Tanh", [output]);
    const rectified = this.#graph.node("Relu", [output]);
    this.#beforeRelu.set(rectified, output);
    return rectified;
  }

  activate(x: string, activation: SmoothActivation): string {
    const graph = this.#graph;
    if (activation === "swish") return graph.node("Mul", [x, graph.node("Sigmoid", [x])]);
    const gate = this.add(graph.node("Erf", [graph.node("Div", [x, graph.float(Math.SQRT2)])]), graph.float(1));
    return graph.node("Mul", [graph.node("Mul", [x, gate]), graph.float(0.5)]);
  }

  layerNorm(x: string, name: string, epsilon = LAYER_NORM_EPSILON): string {
    const inputs = [x, this.#weights.floats(`${name}.weight`), this.#weights.floats(`${name}.bias`)];
    return this.#graph.node("LayerNormalization", inputs, { epsilon: { float: epsilon } });
  }

  dropout(x: string): string {
    return x;
  }

  skipsLayer(): boolean {
    return false;
  }

  residual(x: string, branch: string): string {
    return this.add(x, branch);
  }

  add(a: string, b: string): string {
    return this.#graph.node("Add", [a, b]);
  }

  join(parts: string[]): string {
    return parts.length === 1 ? parts[0]! : this.#graph.node("Concat", parts, { axis: 1 });
  }

  zeros({ rows }: OnnxLayout, size: number): string {
    const graph = this.#graph;
    const sizes = [graph.node("Shape", [rows], { end: 1 }), graph.integers([size])];
    return graph.node("Expand", [graph.float(0), graph.node("Concat", sizes, { axis: 0 })]);
  }

  lstmCell(gates: string, before: string): [string, string] {
    const graph = this.#graph;
    const [input, forget, candidate, output] = graph.nodeWithOutputs(4, "Split", [gates], { axis: 1, num_outputs: 4 });
    const gated = (gate: string, x: string) => graph.node("Mul", [graph.node("Sigmoid", [gate]), x]);
    const cell = this.add(gated(forget!, before), gated(input!, graph.node("Tanh", [candidate!])));
    return [gated(output!, graph.node("Tanh", [cell])), cell];
  }

  recur(recurrence: Recurrence<string, OnnxLayout>): Recurred<string> {
    const { source } = recurrence;
    const cache = source && this.toCache(source.keysValues, source.layout, 1);
    return recordLoop(this.#graph, recurrence, (queries) =>
      this.cachedCrossAttention(queries, cache!, source!.layout.mask, 1, 1),
    );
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

  cachedCrossAttention(queries: string, cache: Cache<string>, mask: string, heads: number, scale?: number): string {
    const [grid] = this.#bySentence(queries, cache[0], 1, heads);
    return this.#joinHeads(this.#attend(grid!, cache, mask, heads, scale));
  }

  #attend(queries: string, [keys, values]: Cache<string>, mask: string, heads: number, scale?: number): string {
    const graph = this.#graph;
    return graph.node("MatMul", [graph.node("Softmax", [this.#scores(queries, keys, mask, heads, scale)]), values]);
  }

  /** onnxruntime makes one product of the transposition, the product and the scale. */
  #scores(queries: string, keys: string, mask: string, heads: number, scale?: number): string {
    const graph = this.#graph;
    const products = graph.node("MatMul", [queries, graph.transpose(keys, [0, 1, 3, 2])]);
    return graph.node("Add", [graph.node("Mul", [products, this.#scale(heads, scale)]), mask]);
  }

  #scale(heads: number, scale = (this.#width / heads) ** -0.5): string {
    return this.#graph.float(scale);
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
