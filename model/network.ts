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

const HEAD = "decoder.head";

/**
 * The layers that turn a state into a vector. The best prediction is a mean of the likely pieces' vectors, and it takes
 * a wide layer to pick those pieces out as a softmax would.
 */
export function headWeights({ width, outputDimensions }: StoredArchitecture): [name: string, shape: number[]][] {
  if (!outputDimensions) return [];
  const inner = 8 * width;
  const shapes = {
    up: [inner, width],
    down: [width, inner],
    "norm.weight": [width],
    "norm.bias": [width],
    "out.weight": [outputDimensions, width],
    "out.bias": [outputDimensions],
  };
  return Object.entries(shapes).map(([name, shape]) => [`${HEAD}.${name}`, shape]);
}

/** The decoder's states, or the vectors that they predict. */
export function predicted<Value, Layout>(ops: Operations<Value, Layout>, shape: ModelShape, states: Value): Value {
  if (!shape.outputDimensions) return states;
  const branch = ops.linear(ops.linear(states, { weight: `${HEAD}.up` }, "relu"), { weight: `${HEAD}.down` });
  const normalized = ops.layerNorm(ops.residual(states, branch), `${HEAD}.norm`);
  return ops.linear(normalized, { weight: `${HEAD}.out.weight`, bias: `${HEAD}.out.bias` });
}

export function outputLayerOf(shape: ModelShape): Required<LinearWeights> {
  return { weight: tablesOf(shape).output, bias: "output.bias" };
}

export function partOf(weight: string): "encoder" | "decoder" | "embeddings" {
  return (["encoder", "decoder"] as const).find((stack) => weight.startsWith(`${stack}.`)) ?? "embeddings";
}
