import * as aten from "../tensor/aten.ts";
import { DType, type Tensor } from "../tensor/bridge.ts";
import type { Grid } from "../tensor/grid.ts";
import { type Placement, toFloats, toIntegers, uploadIndices } from "../tensor/host.ts";
import { MASKED } from "../tensor/packing.ts";
import { free, keep, scope } from "../tensor/scope.ts";
import { TorchOperations } from "../tensor/torch-operations.ts";
import type { Weights } from "../tensor/weights.ts";
import { END_ID } from "../text/subwords/tokenizer.ts";
import { uploadTokens } from "./batch.ts";
import type { Continuations, Decoder } from "./search.ts";
import { type DecoderState, type ModelShape, Transformer } from "./transformer.ts";

/** Decodes on libtorch, with cached keys and values. The caller must `free` it. */
export class TorchDecoder implements Decoder {
  readonly vocabularySize: number;
  readonly model: Transformer<Tensor, Grid>;
  readonly #ops: TorchOperations;
  readonly #shape: ModelShape;
  readonly #placement: Placement;
  #state?: DecoderState<Tensor>;
  #position = 0;

  constructor(weights: Weights, shape: ModelShape) {
    this.vocabularySize = shape.targetSize;
    this.#ops = new TorchOperations(weights);
    this.model = new Transformer(this.#ops, shape);
    this.#shape = shape;
    this.#placement = weights.placement;
  }

  async start(sources: number[][]): Promise<void> {
    const { heads, width } = this.#shape;
    const { device, dtype } = this.#placement;
    this.#position = 0;
    scope(() => {
      const tokens = uploadTokens(sources, this.#placement);
      try {
        const source = this.model.encode(tokens);
        const emptyCache = () => aten.empty([2, sources.length, heads, 0, width / heads], dtype, undefined, device);
        this.#replace({ source, sourceMask: aten.alias(tokens.layout.paddingMask), target: source.map(emptyCache) });
      } finally {
        tokens.layout.free();
      }
    });
  }

  async step(ids: Int32Array, count: number): Promise<Continuations> {
    return scope(() => likeliest(this.logProbabilitiesAfter(ids), count));
  }

  /** A step that gives the whole distribution: [hypotheses, target vocabulary]. */
  logProbabilitiesAfter(ids: Int32Array): Tensor {
    const positions = new Int32Array(ids.length).fill(this.#position++);
    const upload = (indices: Int32Array) => uploadIndices(indices, this.#placement.device);
    return scope(() => {
      const { logits, target } = this.model.step(this.#state!, upload(ids), upload(positions));
      this.#replace({ target });
      return aten.logSoftmax(logits, -1, DType.float32);
    });
  }

  async reorder(rows: Int32Array, sentences?: Int32Array): Promise<void> {
    const { source, sourceMask, target } = this.#state!;
    const { device } = this.#placement;
    scope(() => {
      const rowIndex = uploadIndices(rows, device);
      this.#replace({ target: target.map((cache) => aten.indexSelect(cache, 1, rowIndex)) });
      if (!sentences) return;
      const index = uploadIndices(sentences, device);
      this.#replace({
        source: source.map((cache) => aten.indexSelect(cache, 1, index)),
        sourceMask: aten.indexSelect(sourceMask, 0, index),
      });
    });
  }

  free(): void {
    free(this.#state);
    this.#ops.free();
  }

  #replace(parts: Partial<DecoderState<Tensor>>): void {
    for (const name of Object.keys(parts) as (keyof typeof parts)[]) free(this.#state?.[name]);
    this.#state = { ...this.#state!, ...keep(parts) };
  }
}

export function likeliest(logProbabilities: Tensor, count: number): Continuations {
  // The ids below the end mark are the unknown and start marks, which no translation holds.
  aten.fill_(aten.narrow(logProbabilities, 1, 0, END_ID), MASKED);
  const [best, bestIds] = aten.topk(logProbabilities, count);
  return { ids: toIntegers(bestIds), logProbabilities: toFloats(best) };
}
