// The Transformer (Vaswani et al. 2017), with each layer normalised before its branch, as in OpenNMT.
import { type Architecture, encoderDepthOf } from "../plan/architecture.ts";
import type { Cache, CachePlaces, LinearWeights, Operations, WeightSpec } from "../tensor/operations.ts";

export interface ModelShape extends Architecture {
  sourceSize: number;
  targetSize: number;
  sharedVocabulary: boolean;
}

export interface Tokens<Value, Layout> {
  ids: Value;
  positions: Value;
  layout: Layout;
}

/** What decoding carries from one token to the next: for each layer, the cached keys and values. */
export interface DecoderState<Value> {
  source: Cache<Value>[];
  sourceMask: Value;
  target: Cache<Value>[];
  places: CachePlaces<Value>;
}

/** The weights that have a row for each piece. */
export function tablesOf({ tiedEmbeddings, sharedVocabulary, outputDimensions }: ModelShape) {
  const isOne = tiedEmbeddings && sharedVocabulary;
  const [source, target] = isOne ? ["embedding", "embedding"] : ["source.embedding", "target.embedding"];
  return { source, target, output: outputDimensions ? "output.vectors" : tiedEmbeddings ? target : "output.weight" };
}

const PROJECTION = { weight: "decoder.projection.weight", bias: "decoder.projection.bias" };

export function outputLayerOf(shape: ModelShape): Required<LinearWeights> {
  return { weight: tablesOf(shape).output, bias: "output.bias" };
}

export function partOf(weight: string): "encoder" | "decoder" | "embeddings" {
  return (["encoder", "decoder"] as const).find((stack) => weight.startsWith(`${stack}.`)) ?? "embeddings";
}

export function weightSpecs(shape: ModelShape): WeightSpec[] {
  const { layers, width, feedForward, sourceSize, targetSize, outputDimensions } = shape;
  const shapes = new Map<string, number[]>();
  const norm = (name: string) => shapes.set(`${name}.weight`, [width]).set(`${name}.bias`, [width]);
  const block = (name: string, matrices: Record<string, number[]>) => {
    norm(`${name}.norm`);
    for (const [matrix, size] of Object.entries(matrices)) shapes.set(`${name}.${matrix}`, size);
  };
  const square = [width, width];
  for (const stack of ["encoder", "decoder"]) {
    for (let layer = 0; layer < (stack === "encoder" ? encoderDepthOf(shape) : layers); layer++) {
      const name = `${stack}.${layer}`;
      block(`${name}.self`, { qkv: [3 * width, width], out: square });
      if (stack === "decoder") block(`${name}.cross`, { q: square, kv: [2 * width, width], out: square });
      block(`${name}.feedForward`, { up: [feedForward, width], down: [width, feedForward] });
    }
    norm(`${stack}.norm`);
  }
  if (outputDimensions)
    shapes.set(PROJECTION.weight, [outputDimensions, width]).set(PROJECTION.bias, [outputDimensions]);
  const tables = tablesOf(shape);
  shapes.set(tables.source, [sourceSize, width]).set(tables.target, [targetSize, width]);
  shapes.set(tables.output, [targetSize, outputDimensions ?? width]).set("output.bias", [targetSize]);
  return [...shapes].map(([name, size]) => ({ name, shape: size }));
}

export class Transformer<Value, Layout> {
  readonly #ops: Operations<Value, Layout>;
  readonly #shape: ModelShape;

  constructor(ops: Operations<Value, Layout>, shape: ModelShape) {
    this.#ops = ops;
    this.#shape = shape;
  }

  /** The decoder's last states for every token of a known target, or the vectors that it predicts. */
  forward(source: Tokens<Value, Layout>, target: Tokens<Value, Layout>): Value {
    const { heads } = this.#shape;
    const memory = this.#encoder(source);
    return this.#decoder(
      target.ids,
      target.positions,
      (projected) => this.#ops.selfAttention(projected, target.layout, heads, true),
      (queries, layer) =>
        this.#ops.crossAttention(queries, target.layout, this.#keysValues(memory, layer), source.layout, heads),
    );
  }

  /** [tokens, target vocabulary]. For predicted vectors, the highest is the nearest by cosine. */
  logits(states: Value): Value {
    return this.#ops.linear(states, outputLayerOf(this.#shape));
  }

  /** Reads the source, and returns the `source` part of a decoder state. */
  encode(source: Tokens<Value, Layout>): Cache<Value>[] {
    const { layers, heads } = this.#shape;
    const memory = this.#encoder(source);
    return Array.from({ length: layers }, (_, layer) =>
      this.#ops.toCache(this.#keysValues(memory, layer), source.layout, heads),
    );
  }

  /** Feeds one token to each hypothesis, and returns the decoder's last states. See `cachedSelfAttention` for `added`. */
  step(state: DecoderState<Value>, ids: Value, positions: Value): { states: Value; added: Cache<Value>[] } {
    const { heads } = this.#shape;
    const added: Cache<Value>[] = [];
    const states = this.#decoder(
      ids,
      positions,
      (projected, layer) => {
        const attended = this.#ops.cachedSelfAttention(projected, state.target[layer]!, state.places, heads);
        if (attended.added) added.push(attended.added);
        return attended.output;
      },
      (queries, layer) => this.#ops.cachedCrossAttention(queries, state.source[layer]!, state.sourceMask, heads),
    );
    return { states, added };
  }

  #encoder({ ids, positions, layout }: Tokens<Value, Layout>): Value {
    const { heads } = this.#shape;
    let x = this.#embed("source", ids, positions);
    for (let layer = 0; layer < encoderDepthOf(this.#shape); layer++) {
      if (this.#ops.skipsLayer("encoder")) continue;
      const attend = (projected: Value) => this.#ops.selfAttention(projected, layout, heads, false);
      x = this.#attention(x, `encoder.${layer}.self`, "qkv", attend);
      x = this.#feedForward(x, `encoder.${layer}.feedForward`);
    }
    return this.#ops.layerNorm(x, "encoder.norm");
  }

  #decoder(
    ids: Value,
    positions: Value,
    attendToTarget: (projected: Value, layer: number) => Value,
    attendToSource: (queries: Value, layer: number) => Value,
  ): Value {
    let x = this.#embed("target", ids, positions);
    for (let layer = 0; layer < this.#shape.layers; layer++) {
      if (this.#ops.skipsLayer("decoder")) continue;
      x = this.#attention(x, `decoder.${layer}.self`, "qkv", (projected) => attendToTarget(projected, layer));
      x = this.#attention(x, `decoder.${layer}.cross`, "q", (queries) => attendToSource(queries, layer));
      x = this.#feedForward(x, `decoder.${layer}.feedForward`);
    }
    const states = this.#ops.layerNorm(x, "decoder.norm");
    return this.#shape.outputDimensions ? this.#ops.linear(states, PROJECTION) : states;
  }

  #embed(side: "source" | "target", ids: Value, positions: Value): Value {
    return this.#ops.dropout(this.#ops.embed(tablesOf(this.#shape)[side], ids, positions), "embedding");
  }

  #keysValues(memory: Value, layer: number): Value {
    return this.#ops.linear(memory, { weight: `decoder.${layer}.cross.kv` });
  }

  #attention(x: Value, name: string, projection: string, attend: (projected: Value) => Value): Value {
    const ops = this.#ops;
    const projected = ops.linear(ops.layerNorm(x, `${name}.norm`), { weight: `${name}.${projection}` });
    return ops.residual(x, ops.linear(attend(projected), { weight: `${name}.out` }));
  }

  #feedForward(x: Value, name: string): Value {
    const ops = this.#ops;
    const inner = ops.linear(ops.layerNorm(x, `${name}.norm`), { weight: `${name}.up` }, "relu");
    return ops.residual(x, ops.linear(ops.dropout(inner, "activation"), { weight: `${name}.down` }));
  }
}
