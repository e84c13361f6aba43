// Stacked LSTMs with "general" global attention and input feeding (Luong et al. 2015), as in OpenNMT.
import type { LstmArchitecture } from "../plan/architecture.ts";
import type { Operations } from "../tensor/operations.ts";
import {
  type DecoderState,
  type ModelShape,
  type Network,
  outputLayerOf,
  predicted,
  type Tokens,
  tablesOf,
} from "./network.ts";

const directionsOf = ({ bidirectional }: LstmArchitecture) =>
  bidirectional ? ["forwards", "backwards"] : ["forwards"];

export function lstmWeights(shape: LstmArchitecture): Map<string, number[]> {
  const { layers, width, embeddingSize } = shape;
  const shapes = new Map<string, number[]>();
  const gates = (name: string, size: number, inputs: Record<string, number>) => {
    for (const [matrix, columns] of Object.entries(inputs)) shapes.set(`${name}.gates.${matrix}`, [4 * size, columns]);
    shapes.set(`${name}.gates.bias`, [4 * size]);
  };
  const directions = directionsOf(shape);
  const size = width / directions.length;
  for (let layer = 0; layer < layers; layer++) {
    const input = layer === 0 ? embeddingSize : width;
    for (const direction of directions) gates(`encoder.${layer}.${direction}`, size, { input, recurrent: size });
    gates(`decoder.${layer}`, width, { ...(layer === 0 && { input }), recurrent: 2 * width });
  }
  return shapes.set("decoder.attention.keys", [width, width]).set("decoder.attention.out", [width, 2 * width]);
}

/** The decoder carries its last attentional state, and then each layer's hidden state and cell. */
export class Lstm<Value, Layout> implements Network<Value, Layout> {
  readonly #ops: Operations<Value, Layout>;
  readonly #shape: ModelShape<LstmArchitecture>;

  constructor(ops: Operations<Value, Layout>, shape: ModelShape<LstmArchitecture>) {
    this.#ops = ops;
    this.#shape = shape;
  }

  forward(source: Tokens<Value, Layout>, target: Tokens<Value, Layout>): Value {
    const { keysValues, carried } = this.#encoder(source);
    const { outputs } = this.#ops.recur({
      layout: target.layout,
      inputs: this.#targetGates(target.ids),
      initial: carried,
      source: { keysValues, layout: source.layout },
      step: (gates, state, attend) => this.#decoder(gates, state, attend),
    });
    return predicted(this.#ops, this.#shape, outputs);
  }

  logits(states: Value): Value {
    return this.#ops.linear(states, outputLayerOf(this.#shape));
  }

  encode(source: Tokens<Value, Layout>) {
    const { keysValues, carried } = this.#encoder(source);
    return { source: [this.#ops.toCache(keysValues, source.layout, 1)], carried };
  }

  step(state: DecoderState<Value>, ids: Value) {
    const attend = (queries: Value) =>
      this.#ops.cachedCrossAttention(queries, state.source[0]!, state.sourceMask, 1, 1);
    const carried = this.#decoder(this.#targetGates(ids), state.carried, attend);
    return { states: predicted(this.#ops, this.#shape, carried[0]!), added: [], carried };
  }

  #encoder({ ids, layout }: Tokens<Value, Layout>): { keysValues: Value; carried: Value[] } {
    const ops = this.#ops;
    const carried = [ops.zeros(layout, this.#shape.width)];
    let x = this.#embed("source", ids);
    for (let layer = 0; layer < this.#shape.layers; layer++) {
      const below = layer === 0 ? x : ops.dropout(x, "state");
      const passes = directionsOf(this.#shape).map((direction) => this.#read(below, layout, layer, direction));
      const last = passes.map((pass) => pass.last());
      x = ops.join(passes.map(({ outputs }) => outputs));
      carried.push(ops.join(last.map(([hidden]) => hidden!)), ops.join(last.map(([, cell]) => cell!)));
    }
    return { keysValues: ops.join([ops.linear(x, { weight: "decoder.attention.keys" }), x]), carried };
  }

  #read(x: Value, layout: Layout, layer: number, direction: string) {
    const ops = this.#ops;
    const name = `encoder.${layer}.${direction}.gates`;
    const zeros = ops.zeros(layout, this.#shape.width / directionsOf(this.#shape).length);
    return ops.recur({
      layout,
      inputs: ops.linear(x, { weight: `${name}.input`, bias: `${name}.bias` }),
      initial: [zeros, zeros],
      backwards: direction === "backwards",
      step: (gates, [hidden, cell]) =>
        ops.lstmCell(ops.add(gates, ops.linear(hidden!, { weight: `${name}.recurrent` })), cell!),
    });
  }

  /** The part of the first layer's gates that needs no earlier step. */
  #targetGates(ids: Value): Value {
    return this.#ops.linear(this.#embed("target", ids), { weight: "decoder.0.gates.input" });
  }

  #decoder(ofToken: Value, [fed, ...before]: Value[], attend: (queries: Value) => Value): Value[] {
    const ops = this.#ops;
    const after: Value[] = [];
    let x = fed!;
    for (let layer = 0; layer < this.#shape.layers; layer++) {
      const name = `decoder.${layer}.gates`;
      const inputs = ops.join([layer === 0 ? x : ops.dropout(x, "state"), before[2 * layer]!]);
      const gates = ops.linear(inputs, { weight: `${name}.recurrent`, bias: `${name}.bias` });
      after.push(...ops.lstmCell(layer === 0 ? ops.add(ofToken, gates) : gates, before[2 * layer + 1]!));
      x = after[2 * layer]!;
    }
    const attentional = ops.linear(ops.join([attend(x), x]), { weight: "decoder.attention.out" }, "tanh");
    return [ops.dropout(attentional, "state"), ...after];
  }

  #embed(side: "source" | "target", ids: Value): Value {
    return this.#ops.dropout(this.#ops.embed(tablesOf(this.#shape)[side], ids), "embedding");
  }
}
