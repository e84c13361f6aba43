import * as aten from "./aten.ts";
import { attend } from "./attention.ts";
import type { AttentionInput } from "./attention-kernel.ts";
import { DType, type Tensor } from "./bridge.ts";
import type { DropoutMasks } from "./dropout.ts";
import type { Grid } from "./grid.ts";
import { shapeOf, upload } from "./host.ts";
import { type LayerParts, linearLayer } from "./linear-layer.ts";
import { lstmCell } from "./lstm-cell.ts";
import type {
  Activation,
  Cache,
  CachePlaces,
  EmbeddingStyle,
  Recurred,
  Recurrence,
  SmoothActivation,
} from "./operations.ts";
import { LAYER_NORM_EPSILON, type LinearWeights, MAX_POSITIONS, type Operations, sinusoids } from "./operations.ts";
import { canAttendPacked, packedAttention } from "./packed-attention.ts";
import { paddedAttention } from "./padded-attention.ts";
import { productsFor } from "./products.ts";
import { join } from "./rearranging.ts";
import { free, kept, scope } from "./scope.ts";
import type { Tape } from "./tape.ts";
import { TorchLoop } from "./torch-loop.ts";
import type { NamedTensors, Weights } from "./weights.ts";

/** By site. Those of `encoder` and `decoder` are for whole layers. */
export type DropoutRates = Record<
  "embedding" | "residual" | "activation" | "attention" | "state" | "encoder" | "decoder",
  number
>;

/** With this, operations drop out, and record how to add their weights' gradients to `gradients`. */
export interface Learning {
  tape: Tape;
  gradients: NamedTensors;
  masks: DropoutMasks;
  rates: DropoutRates;
}

const activationGradients: Record<Activation, (gradient: Tensor, output: Tensor) => Tensor> = {
  relu: (gradient, output) => aten.thresholdBackward(gradient, output, 0),
  tanh: aten.tanhBackward,
};

const smoothActivations = {
  gelu: { forward: aten.gelu, backward: aten.geluBackward },
  swish: { forward: aten.silu, backward: aten.siluBackward },
};

/** The operations on libtorch. Each stands beside its gradient. The caller must `free` it. */
export class TorchOperations implements Operations<Tensor, Grid> {
  readonly #weights: Weights;
  readonly #learning?: Learning;
  readonly #parts: LayerParts;
  #loop?: TorchLoop;
  #sinusoids?: Tensor;

  constructor(weights: Weights, learning?: Learning) {
    this.#weights = weights;
    this.#learning = learning;
    this.#parts = { weights, products: productsFor(weights.placement), gradients: learning?.gradients };
  }

  embed(table: string, ids: Tensor, positions?: Tensor, style: EmbeddingStyle = {}): Tensor {
    const embeddings = this.#weights.working.get(table);
    const width = shapeOf(embeddings)[1]!;
    const scale = style.embeddingScale ?? Math.sqrt(width);
    const output = scope(() => {
      const rows = aten.indexSelect(embeddings, 0, ids);
      if (positions === undefined) return aten.mulScalar_(rows, scale);
      const { device, dtype } = this.#weights.placement;
      this.#sinusoids ??= kept(() =>
        upload(sinusoids(width, style.splitSinusoids), [MAX_POSITIONS, width], device, dtype),
      );
      return aten.add_(aten.indexSelect(this.#sinusoids, 0, positions), rows, scale);
    });
    return this.#record(output, [], (gradient, { gradients }) => {
      // Summed in fp32: in bf16, the many small terms of a frequent piece would round away.
      aten.indexAdd_(gradients.get(table), 0, ids, aten.to(gradient, DType.float32), scale);
    });
  }

  linear(x: Tensor, names: LinearWeights, activation?: Activation): Tensor {
    const layer = this.#loop?.layer(names) ?? linearLayer(names, this.#parts);
    const output = scope(() => layer.forward(x, activation));
    return this.#record(output, [], (arrived, { tape }) => {
      const gradient = activation ? activationGradients[activation](arrived, output) : arrived;
      tape.send(x, layer.inputGradient(gradient));
      layer.learn(gradient, x);
    });
  }

  activate(x: Tensor, activation: SmoothActivation): Tensor {
    const { forward, backward } = smoothActivations[activation];
    return this.#record(forward(x), [], (gradient, { tape }) => tape.send(x, backward(gradient, x)));
  }

  layerNorm(x: Tensor, name: string, epsilon = LAYER_NORM_EPSILON): Tensor {
    const { working, placement } = this.#weights;
    const [weight, bias] = [working.get(`${name}.weight`), working.get(`${name}.bias`)];
    const shape = shapeOf(weight);
    const [output, mean, rstd] = aten.layerNorm(x, shape, weight, bias, epsilon);
    return this.#record(output, [mean, rstd], (gradient, { tape, gradients }) => {
      // The CPU's kernel sums the weights' gradients in bf16, which stops adding after a few hundred rows.
      const exact = placement.device !== "cpu" || placement.dtype === DType.float32;
      const wanted = [true, exact, exact];
      const [ofX, ofWeight, ofBias] = aten.layerNormBackward(gradient, x, shape, mean, rstd, weight, bias, wanted);
      const normalized = () => aten.layerNorm(x, shape, undefined, undefined, epsilon)[0];
      tape.send(x, ofX);
      aten.add_(
        gradients.get(`${name}.weight`),
        exact ? ofWeight : aten.sumAlong(aten.mul_(normalized(), gradient), [0]),
      );
      aten.add_(gradients.get(`${name}.bias`), exact ? ofBias : aten.sumAlong(gradient, [0]));
    });
  }

  dropout(x: Tensor, site: "embedding" | "activation" | "state"): Tensor {
    const mask = this.#dropoutMask(x, site);
    if (mask === undefined) return x;
    const output = site === "state" ? aten.mul(x, mask) : aten.mul_(x, mask);
    return this.#record(output, mask, (gradient, { tape }) => tape.send(x, aten.mul(gradient, mask)));
  }

  skipsLayer(stack: "encoder" | "decoder"): boolean {
    return this.#learning?.masks.drops(this.#learning.rates[stack]) ?? false;
  }

  residual(x: Tensor, branch: Tensor): Tensor {
    const mask = this.#dropoutMask(branch, "residual");
    const output = mask === undefined ? aten.add(x, branch) : aten.addcmul(x, branch, mask);
    free(branch);
    return this.#record(output, mask, (gradient, { tape }) => {
      tape.send(x, gradient);
      tape.send(branch, mask === undefined ? gradient : aten.mul(gradient, mask));
    });
  }

  add(a: Tensor, b: Tensor): Tensor {
    return this.#record(aten.add(a, b), [], (gradient, { tape }) => {
      for (const term of [a, b]) tape.send(term, gradient);
    });
  }

  join(parts: Tensor[]): Tensor {
    return parts.length === 1 ? parts[0]! : join(parts, 1, this.#learning?.tape);
  }

  zeros({ packing, placement }: Grid, size: number): Tensor {
    return aten.zeros([packing.sentences, size], placement.dtype, undefined, placement.device);
  }

  lstmCell(gates: Tensor, cell: Tensor): [Tensor, Tensor] {
    return lstmCell(gates, cell, this.#weights.placement.dtype, this.#learning?.tape);
  }

  recur(recurrence: Recurrence<Tensor, Grid>): Recurred<Tensor> {
    this.#loop = new TorchLoop(recurrence, this.#parts);
    try {
      return this.#loop.run(this.#learning?.tape);
    } finally {
      this.#loop = undefined;
    }
  }

  selfAttention(projected: Tensor, layout: Grid, heads: number, causal: boolean): Tensor {
    return this.#attention([[projected, layout, 3]], heads, causal);
  }

  crossAttention(queries: Tensor, layout: Grid, keysValues: Tensor, sourceLayout: Grid, heads: number): Tensor {
    const inputs: AttentionInput[] = [
      [queries, layout, 1],
      [keysValues, sourceLayout, 2],
    ];
    return this.#attention(inputs, heads, false);
  }

  toCache(keysValues: Tensor, layout: Grid, heads: number): Cache<Tensor> {
    return scope(() => aten.unbind(layout.spread(keysValues, 2, heads), 0) as Cache<Tensor>);
  }

  cachedSelfAttention(projected: Tensor, cache: Cache<Tensor>, { mask, slots }: CachePlaces<Tensor>, heads: number) {
    return scope(() => {
      const [sentences, , , size] = shapeOf(cache[0]) as [number, number, number, number];
      // Each is [sentences, hypotheses, heads, head size].
      const [queries, ...added] = aten.unbind(aten.view(projected, [sentences, -1, 3, heads, size]), 2);
      const index = aten.expand(slots, [-1, heads, -1, size]);
      for (const [part, rows] of added.entries()) aten.scatter_(cache[part]!, 2, index, aten.transpose(rows, 1, 2));
      return { output: attendToCache(queries!, cache, aten.scatterValue(mask, 3, slots, 0)) };
    });
  }

  cachedCrossAttention(queries: Tensor, cache: Cache<Tensor>, mask: Tensor, heads: number, scale?: number): Tensor {
    const [sentences, , , size] = shapeOf(cache[0]) as [number, number, number, number];
    return scope(() => attendToCache(aten.view(queries, [sentences, -1, heads, size]), cache, mask, scale));
  }

  free(): void {
    free(this.#sinusoids);
  }

  #attention(inputs: AttentionInput[], heads: number, causal: boolean): Tensor {
    const { placement } = this.#weights;
    const [[queries, , parts]] = inputs as [AttentionInput];
    const hasFiller = inputs.some(([, { packing }]) => packing.tokens < packing.ids.length);
    const isPacked = !hasFiller && canAttendPacked(placement, shapeOf(queries)[1]! / (parts * heads));
    const learning = this.#learning;
    const dropout = learning?.rates.attention ? { rate: learning.rates.attention, masks: learning.masks } : undefined;
    const kernel = isPacked ? packedAttention : paddedAttention;
    const { output, saved, backward } = scope(() => kernel({ inputs, heads, causal, dropout }));
    free(inputs.map(([packed]) => packed));
    return this.#record(output, saved, (gradient, { tape }) => {
      for (const [index, ofInput] of backward(gradient).entries()) tape.send(inputs[index]![0], ofInput);
    });
  }

  #dropoutMask(x: Tensor, site: keyof DropoutRates): Tensor | undefined {
    const rate = this.#learning?.rates[site];
    return rate ? this.#learning?.masks.maskFor(x, rate) : undefined;
  }

  #record(output: Tensor, saved: unknown, backward: (gradient: Tensor, learning: Learning) => void): Tensor {
    const learning = this.#learning;
    if (learning) learning.tape.record(output, saved, (gradient) => backward(gradient, learning));
    else free(saved);
    return output;
  }
}

/** From queries of [sentences, hypotheses, heads, head size] to [sentences × hypotheses, width]. */
function attendToCache(queries: Tensor, cache: Cache<Tensor>, mask: Tensor, scale?: number): Tensor {
  const [, , heads, size] = shapeOf(queries) as [number, number, number, number];
  const { output } = attend([aten.transpose(queries, 1, 2), ...cache], mask, undefined, scale);
  return aten.reshape(aten.transpose(output, 1, 2), [-1, heads * size]);
}
