import type { OnnxGraph } from "./onnx-graph.ts";
import { LAYER_NORM_EPSILON, type LinearWeights, MAX_POSITIONS, type Operations, sinusoids } from "./operations.ts";
import { MASKED } from "./packing.ts";
import type { StoredTensor } from "./safetensors.ts";

/** Inputs of the graph that carry a `Packing`: [sentences, length], [tokens] and [sentences, 1, 1, length]. */
export interface OnnxLayout {
  rows: string;
  cells: string;
  mask: string;
}

/** The operations as nodes of an ONNX graph, for inference. In a new shape, 0 keeps a size and -1 takes the rest. */
export class OnnxOperations implements Operations<string, OnnxLayout> {
  readonly #graph: OnnxGraph;
  readonly #weights: ReadonlyMap<string, StoredTensor>;
  readonly #width: number;

  constructor(graph: OnnxGraph, weights: ReadonlyMap<string, StoredTensor>, width: number) {
    this.#graph = graph;
    this.#weights = weights;
    this.#width = width;
  }

  embed(table: string, ids: string, positions: string): string {
    const graph = this.#graph;
    const waves = graph.constant("sinusoids", sinusoids(this.#width), [MAX_POSITIONS, this.#width]);
    const rows = graph.node("Gather", [this.#weight(table), ids]);
    const scaled = graph.node("Mul", [rows, graph.float(Math.sqrt(this.#width))]);
    return graph.node("Add", [scaled, graph.node("Gather", [waves, positions])]);
  }

  linear(x: string, { weight, bias }: LinearWeights, activation?: "relu"): string {
    const weights = [weight, bias].flatMap((name) => (name === undefined ? [] : this.#weight(name)));
    const output = this.#graph.node("Gemm", [x, ...weights], { transB: 1 });
    return activation ? this.#graph.node("Relu", [output]) : output;
  }

  layerNorm(x: string, name: string): string {
    const inputs = [x, this.#weight(`${name}.weight`), this.#weight(`${name}.bias`)];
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
    const parts = this.#parts(this.#spread(projected, layout, 3, heads), 3);
    return this.#collect(this.#attend(parts, heads, causal ? this.#causalMask(layout) : layout.mask), layout);
  }

  crossAttention(queries: string, layout: OnnxLayout, keysValues: string, source: OnnxLayout, heads: number): string {
    const parts = [
      ...this.#parts(this.#spread(queries, layout, 1, heads), 1),
      ...this.#parts(this.toCache(keysValues, source, heads), 2),
    ];
    return this.#collect(this.#attend(parts, heads, source.mask), layout);
  }

  toCache(keysValues: string, layout: OnnxLayout, heads: number): string {
    return this.#spread(keysValues, layout, 2, heads);
  }

  cachedSelfAttention(projected: string, cache: string, heads: number): { output: string; cache: string } {
    const graph = this.#graph;
    // [3, rows, heads, 1, head size]
    const parts = this.#transpose(this.#reshape(projected, [0, 3, heads, 1, -1]), [1, 0, 2, 3, 4]);
    const added = graph.node("Gather", [parts, graph.integers([1, 2])]);
    const longer = graph.node("Concat", [cache, added], { axis: 3 });
    const output = this.#attend([...this.#parts(parts, 1), ...this.#parts(longer, 2)], heads);
    return { output: this.#reshape(output, [0, -1]), cache: longer };
  }

  cachedCrossAttention(queries: string, cache: string, mask: string, heads: number): string {
    const graph = this.#graph;
    const sentences = graph.node("Shape", [cache], { start: 1, end: 2 });
    const shape = graph.node("Concat", [sentences, graph.integers([-1, heads, this.#width / heads])], { axis: 0 });
    // [sentences, heads, hypotheses, head size]
    const grouped = this.#transpose(graph.node("Reshape", [queries, shape]), [0, 2, 1, 3]);
    return this.#joinHeads(this.#attend([grouped, ...this.#parts(cache, 2)], heads, mask));
  }

  #attend([queries, keys, values]: string[], heads: number, mask?: string): string {
    const graph = this.#graph;
    const products = graph.node("MatMul", [queries!, this.#transpose(keys!, [0, 1, 3, 2])]);
    const scaled = graph.node("Mul", [products, graph.float((this.#width / heads) ** -0.5)]);
    const scores = mask === undefined ? scaled : graph.node("Add", [scaled, mask]);
    return graph.node("MatMul", [graph.node("Softmax", [scores]), values!]);
  }

  #causalMask({ rows }: OnnxLayout): string {
    const graph = this.#graph;
    const length = graph.node("Shape", [rows], { start: 1 });
    const square = graph.node("Expand", [graph.float(MASKED), graph.node("Concat", [length, length], { axis: 0 })]);
    return graph.node("Trilu", [square, graph.integers(1)]);
  }

  /** [tokens, parts × width] to [parts, sentences, heads, length, head size]. */
  #spread(packed: string, { rows }: OnnxLayout, parts: number, heads: number): string {
    const padded = this.#graph.node("Gather", [packed, rows]);
    return this.#transpose(this.#reshape(padded, [0, 0, parts, heads, -1]), [2, 0, 3, 1, 4]);
  }

  #collect(grid: string, { cells }: OnnxLayout): string {
    return this.#graph.node("Gather", [this.#joinHeads(grid), cells]);
  }

  /** [sentences, heads, length, head size] to [sentences × length, width]. */
  #joinHeads(grid: string): string {
    return this.#reshape(this.#transpose(grid, [0, 2, 1, 3]), [-1, this.#width]);
  }

  #parts(stack: string, count: number): string[] {
    return Array.from({ length: count }, (_, part) => this.#graph.node("Gather", [stack, this.#graph.integers(part)]));
  }

  #reshape(x: string, shape: number[]): string {
    return this.#graph.node("Reshape", [x, this.#graph.integers(shape)]);
  }

  #transpose(x: string, perm: number[]): string {
    return this.#graph.node("Transpose", [x], { perm });
  }

  #weight(name: string): string {
    const { values, shape } = this.#weights.get(name)!;
    return this.#graph.constant(name, values, shape);
  }
}
