// The Transformer (Vaswani et al. 2017), with each layer normalised before its branch, as in OpenNMT.
// A published model's shape may ask for the paper's own order, biases and other activations.
import { encoderDepthOf, type TransformerArchitecture } from "../plan/architecture.ts";
import type { Activation, Cache, Operations } from "../tensor/operations.ts";
import {
  type DecoderState,
  type ModelShape,
  type Network,
  outputLayerOf,
  predicted,
  type Tokens,
  tablesOf,
} from "./network.ts";

export function transformerWeights(shape: TransformerArchitecture): Map<string, number[]> {
  const { layers, width, feedForward } = shape;
  const shapes = new Map<string, number[]>();
  const norm = (name: string) => shapes.set(`${name}.weight`, [width]).set(`${name}.bias`, [width]);
  const block = (name: string, matrices: Record<string, number[]>) => {
    norm(`${name}.norm`);
    for (const [matrix, size] of Object.entries(matrices)) {
      shapes.set(`${name}.${matrix}`, size);
      if (shape.biases) shapes.set(`${name}.${matrix}.bias`, [size[0]!]);
    }
  };
  const square = [width, width];
  for (const stack of ["encoder", "decoder"]) {
    for (let layer = 0; layer < (stack === "encoder" ? encoderDepthOf(shape) : layers); layer++) {
      const name = `${stack}.${layer}`;
      block(`${name}.self`, { qkv: [3 * width, width], out: square });
      if (stack === "decoder") block(`${name}.cross`, { q: square, kv: [2 * width, width], out: square });
      block(`${name}.feedForward`, { up: [feedForward, width], down: [width, feedForward] });
    }
    if (!shape.postNorm) norm(`${stack}.norm`);
  }
  return shapes;
}

export class Transformer<Value, Layout> implements Network<Value, Layout> {
  readonly #ops: Operations<Value, Layout>;
  readonly #shape: ModelShape<TransformerArchitecture>;

  constructor(ops: Operations<Value, Layout>, shape: ModelShape<TransformerArchitecture>) {
    this.#ops = ops;
    this.#shape = shape;
  }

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

  logits(states: Value): Value {
    return this.#ops.linear(states, outputLayerOf(this.#shape));
  }

  encode(source: Tokens<Value, Layout>) {
    const { layers, heads } = this.#shape;
    const memory = this.#encoder(source);
    const caches = Array.from({ length: layers }, (_, layer) =>
      this.#ops.toCache(this.#keysValues(memory, layer), source.layout, heads),
    );
    return { source: caches, carried: [] };
  }

  step(state: DecoderState<Value>, ids: Value, positions: Value) {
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
    return { states, added, carried: [] };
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
    return this.#endOf("encoder", x);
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
    return predicted(this.#ops, this.#shape, this.#endOf("decoder", x));
  }

  #embed(side: "source" | "target", ids: Value, positions: Value): Value {
    return this.#ops.dropout(this.#ops.embed(tablesOf(this.#shape)[side], ids, positions, this.#shape), "embedding");
  }

  #keysValues(memory: Value, layer: number): Value {
    return this.#linear(memory, `decoder.${layer}.cross.kv`);
  }

  #attention(x: Value, name: string, projection: string, attend: (projected: Value) => Value): Value {
    const branch = (input: Value) => this.#linear(attend(this.#linear(input, `${name}.${projection}`)), `${name}.out`);
    return this.#block(x, name, branch);
  }

  #feedForward(x: Value, name: string): Value {
    const { activation = "relu" } = this.#shape;
    return this.#block(x, name, (input) => {
      const inner =
        activation === "relu"
          ? this.#linear(input, `${name}.up`, activation)
          : this.#ops.activate(this.#linear(input, `${name}.up`), activation);
      return this.#linear(this.#ops.dropout(inner, "activation"), `${name}.down`);
    });
  }

  #block(x: Value, name: string, branch: (input: Value) => Value): Value {
    if (this.#shape.postNorm) return this.#norm(this.#ops.residual(x, branch(x)), name);
    return this.#ops.residual(x, branch(this.#norm(x, name)));
  }

  #endOf(stack: "encoder" | "decoder", x: Value): Value {
    return this.#shape.postNorm ? x : this.#norm(x, stack);
  }

  #norm(x: Value, name: string): Value {
    return this.#ops.layerNorm(x, `${name}.norm`, this.#shape.normEpsilon);
  }

  #linear(x: Value, weight: string, activation?: Activation): Value {
    return this.#ops.linear(x, { weight, bias: this.#shape.biases ? `${weight}.bias` : undefined }, activation);
  }
}
