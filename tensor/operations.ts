/**
 * What a model is written against. One implementation computes on libtorch; the other records an ONNX graph.
 * A model therefore never reads a value or a size that varies.
 *
 * Tokens travel packed, as [tokens, features] with no padding, and a `Layout` says which sentence each row is in.
 * Weights are named. Results belong to the caller's scope (see scope.ts).
 */
export interface Operations<Value, Layout> {
  /** Scaled rows of `table`, plus the sinusoids of any `positions`. */
  embed(table: string, ids: Value, positions?: Value, style?: EmbeddingStyle): Value;
  linear(x: Value, weights: LinearWeights, activation?: Activation): Value;
  /** Apart from `linear`, since their gradients need their input. */
  activate(x: Value, activation: SmoothActivation): Value;
  /** With the weights `${name}.weight` and `${name}.bias`. */
  layerNorm(x: Value, name: string, epsilon?: number): Value;
  /** In training only. It may overwrite `x`, unless that is a state. */
  dropout(x: Value, site: "embedding" | "activation" | "state"): Value;
  /** In training only, and at random. */
  skipsLayer(stack: "encoder" | "decoder"): boolean;
  /** `x` plus `branch`, which training drops out. It may free `branch`. */
  residual(x: Value, branch: Value): Value;
  add(a: Value, b: Value): Value;
  /** Side by side. */
  join(parts: Value[]): Value;

  /** [sentences, size] */
  zeros(layout: Layout, size: number): Value;
  /** `gates` is [rows, 4 × size]: input, forget, candidate and output. It may be overwritten. */
  lstmCell(gates: Value, cell: Value): [hidden: Value, cell: Value];
  recur(recurrence: Recurrence<Value, Layout>): Recurred<Value>;

  /** `projected` is [tokens, 3 × width]: queries, keys and values. It may be freed. */
  selfAttention(projected: Value, layout: Layout, heads: number, causal: boolean): Value;
  /** `keysValues` is [source tokens, 2 × width]. Both inputs may be freed. */
  crossAttention(queries: Value, layout: Layout, keysValues: Value, sourceLayout: Layout, heads: number): Value;

  toCache(keysValues: Value, layout: Layout, heads: number): Cache<Value>;
  /**
   * Each hypothesis attends to its new token and to the slots of its sentence's cache that its mask shows. A back end
   * that can write in place puts the new keys and values into their slots; another leaves `added` to its caller.
   */
  cachedSelfAttention(
    projected: Value,
    cache: Cache<Value>,
    places: CachePlaces<Value>,
    heads: number,
  ): { output: Value; added?: Cache<Value> };
  /**
   * Each cached sentence has equally many consecutive queries, one for each hypothesis. `mask` is
   * [sentences, 1, 1, length], and is added to the scores. Their `scale` is by default that of the Transformer.
   */
  cachedCrossAttention(queries: Value, cache: Cache<Value>, mask: Value, heads: number, scale?: number): Value;
}

export type Activation = "relu" | "tanh";
export type SmoothActivation = "gelu" | "swish";

/** The same in every use by one model. */
export interface EmbeddingStyle {
  /** By default the square root of the width. */
  embeddingScale?: number;
  splitSinusoids?: boolean;
}

/** A step that is repeated along every sentence. */
export interface Recurrence<Value, Layout> {
  layout: Layout;
  /** [tokens, features] */
  inputs: Value;
  /** Each part of the state is [sentences, size]. */
  initial: Value[];
  backwards?: boolean;
  /** What `attend` attends to, with one head and unscaled scores. `keysValues` is [source tokens, 2 × width]. */
  source?: { keysValues: Value; layout: Layout };
  /** Gives the next state. It may use each weight, and `attend`, once. */
  step(input: Value, state: Value[], attend: (queries: Value) => Value): Value[];
}

export interface Recurred<Value> {
  /** [tokens, size]: the first part of the state after each token. */
  outputs: Value;
  /** The state after each sentence. */
  last(): Value[];
}

/** Each is [sentences, heads, slots, head size]. */
export type Cache<Value> = [keys: Value, values: Value];

/** A sentence's hypotheses share one cache, so a beam is reordered without moving any keys. */
export interface CachePlaces<Value> {
  /** [sentences, 1, hypotheses, slots]: 0 at each hypothesis's earlier tokens, and `MASKED` elsewhere. */
  mask: Value;
  /** [sentences, 1, hypotheses, 1]: where the new tokens go. */
  slots: Value;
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

/** [positions, width], with sines in the even columns and cosines in the odd ones, or if `split`, in a half each. */
export function sinusoids(width: number, split = false): Float32Array {
  const table = new Float32Array(MAX_POSITIONS * width);
  for (let position = 0; position < MAX_POSITIONS; position++) {
    for (let column = 0; column < width; column += 2) {
      const angle = position / 10_000 ** (column / width);
      table[position * width + (split ? column / 2 : column)] = Math.sin(angle);
      table[position * width + (split ? (width + column) / 2 : column + 1)] = Math.cos(angle);
    }
  }
  return table;
}
