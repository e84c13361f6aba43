// What training, search and export need of a model, and the parts that every model has.
import type { StoredArchitecture } from "../plan/architecture.ts";
import type { Cache, CachePlaces, LinearWeights, Operations } from "../tensor/operations.ts";

export type ModelShape<Kind = StoredArchitecture> = Kind & {
  sourceSize: number;
  targetSize: number;
  sharedVocabulary: boolean;
};

export interface Tokens<Value, Layout> {
  ids: Value;
  positions: Value;
  layout: Layout;
}

/** What decoding takes from one token to the next. */
export interface DecoderState<Value> {
  /** Cached keys and values, which a sentence's hypotheses share. */
  source: Cache<Value>[];
  sourceMask: Value;
  target: Cache<Value>[];
  places: CachePlaces<Value>;
  /** Each is [hypotheses, width], and is replaced at every step. */
  carried: Value[];
}

/** How many of each a decoder's state has, and the heads of its caches. */
export function stateSizesOf(shape: ModelShape): Record<"source" | "target" | "carried" | "heads", number> {
  const { layers } = shape;
  if (shape.architecture === "lstm") return { source: 1, target: 0, carried: 1 + 2 * layers, heads: 1 };
  return { source: layers, target: layers, carried: 0, heads: shape.heads };
}

export interface Network<Value, Layout> {
  /** The decoder's last states for every token of a known target, or the vectors that it predicts. */
  forward(source: Tokens<Value, Layout>, target: Tokens<Value, Layout>): Value;
  /** [tokens, target vocabulary]. For predicted vectors, the highest is the nearest by cosine. */
  logits(states: Value): Value;
  /** Reads the source, with one hypothesis for each sentence. */
  encode(source: Tokens<Value, Layout>): Pick<DecoderState<Value>, "source" | "carried">;
  /** Feeds one token to each hypothesis, and returns the decoder's last states. See `cachedSelfAttention` for `added`. */
  step(
    state: DecoderState<Value>,
    ids: Value,
    positions: Value,
  ): { states: Value; added: Cache<Value>[]; carried: Value[] };
}

/** The weights that have a row for each piece. */
export function tablesOf({ tiedEmbeddings, sharedVocabulary, outputDimensions }: ModelShape) {
  const isOne = tiedEmbeddings && sharedVocabulary;
  const [source, target] = isOne ? ["embedding", "embedding"] : ["source.embedding", "target.embedding"];
  return { source, target, output: outputDimensions ? "output.vectors" : tiedEmbeddings ? target : "output.weight" };
}

export const PROJECTION = { weight: "decoder.projection.weight", bias: "decoder.projection.bias" };

/** The decoder's states, or the vectors that they predict. */
export const predicted = <Value, Layout>(ops: Operations<Value, Layout>, shape: ModelShape, states: Value) =>
  shape.outputDimensions ? ops.linear(states, PROJECTION) : states;

export function outputLayerOf(shape: ModelShape): Required<LinearWeights> {
  return { weight: tablesOf(shape).output, bias: "output.bias" };
}

export function partOf(weight: string): "encoder" | "decoder" | "embeddings" {
  return (["encoder", "decoder"] as const).find((stack) => weight.startsWith(`${stack}.`)) ?? "embeddings";
}
