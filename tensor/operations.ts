/**
 * What a model is written against. One implementation computes on libtorch; the other records an ONNX graph.
 * A model therefore never reads a value or a size that varies.
 *
 * Tokens travel packed, as [tokens, features] with no padding, and a `Layout` says which sentence each row is in.
 * Weights are named. Results belong to the caller's scope (see scope.ts).
 */
export interface Operations<Value, Layout> {
  /** Rows of `table` times the square root of their width, plus the sinusoids of `positions`. */
  embed(table: string, ids: Value, positions: Value): Value;
  linear(x: Value, weights: LinearWeights, activation?: "relu"): Value;
  /** With the weights `${name}.weight` and `${name}.bias`. */
  layerNorm(x: Value, name: string): Value;
  /** In training only. It may overwrite `x`. */
  dropout(x: Value, site: "embedding" | "activation"): Value;
  /** In training only, and at random. */
  skipsLayer(stack: "encoder" | "decoder"): boolean;
  /** `x` plus `branch`, which training drops out. It may free `branch`. */
  residual(x: Value, branch: Value): Value;

  /** `projected` is [tokens, 3 × width]: queries, keys and values. It may be freed. */
  selfAttention(projected: Value, layout: Layout, heads: number, causal: boolean): Value;
  /** `keysValues` is [source tokens, 2 × width]. Both inputs may be freed. */
  crossAttention(queries: Value, layout: Layout, keysValues: Value, sourceLayout: Layout, heads: number): Value;

  /** A cache is [2, sentences, heads, length, head size]. */
  toCache(keysValues: Value, layout: Layout, heads: number): Value;
  /** Appends one token's key and value to each sentence's cache, and lets its query attend to all of that. */
  cachedSelfAttention(projected: Value, cache: Value, heads: number): { output: Value; cache: Value };
  /**
   * Each cached sentence has equally many consecutive queries, one for each hypothesis. `mask` is
   * [sentences, 1, 1, length], and is added to the scores.
   */
  cachedCrossAttention(queries: Value, cache: Value, mask: Value, heads: number): Value;
}

export interface LinearWeights {
  /** [outputs, inputs] */
  weight: string;
  bias?: string;
}

export interface WeightSpec {
  name: string;
  shape: number[];
}

export const LAYER_NORM_EPSILON = 1e-6;

/** The longest sentence, in pieces, that a model reads or writes. */
export const MAX_POSITIONS = 1024;

/** [positions, width], with sines in the even columns and cosines in the odd ones. */
export function sinusoids(width: number): Float32Array {
  const table = new Float32Array(MAX_POSITIONS * width);
  for (let position = 0; position < MAX_POSITIONS; position++) {
    for (let column = 0; column < width; column += 2) {
      const angle = position / 10_000 ** (column / width);
      table[position * width + column] = Math.sin(angle);
      table[position * width + column + 1] = Math.cos(angle);
    }
  }
  return table;
}
