import * as aten from "../../tensor/aten.ts";
import { DType, type Tensor } from "../../tensor/bridge.ts";
import type { Grid } from "../../tensor/grid.ts";
import { type Placement, shapeOf, toFloats, toIntegers, upload, uploadIndices } from "../../tensor/host.ts";
import type { Cache } from "../../tensor/operations.ts";
import { MASKED } from "../../tensor/packing.ts";
import { free, keep, scope } from "../../tensor/scope.ts";
import { TorchOperations } from "../../tensor/torch-operations.ts";
import type { Weights } from "../../tensor/weights.ts";
import { END_ID } from "../../text/subwords/tokenizer.ts";
import { uploadTokens } from "../batch.ts";
import { type DecoderState, type ModelShape, type Network, stateSizesOf } from "../network.ts";
import { networkOf } from "../networks.ts";
import { CacheSlots } from "./cache-slots.ts";
import type { Continuations, Decoder } from "./search.ts";

type Caches = Omit<DecoderState<Tensor>, "places">;

const SLOT_GROWTH = 8;

/** oneDNN compiles a kernel for each shape, so ended sentences stay as filler until this share of the batch is. */
const FILLER_SHARE = 0.25;

const mapCaches = (caches: Cache<Tensor>[], change: (part: Tensor) => Tensor) =>
  caches.map((cache) => cache.map(change) as Cache<Tensor>);

/** Decodes on libtorch, with cached keys and values. The caller must `free` it. */
export class TorchDecoder implements Decoder {
  readonly vocabularySize: number;
  readonly model: Network<Tensor, Grid>;
  readonly #ops: TorchOperations;
  readonly #placement: Placement;
  readonly #targetCaches: number;
  #caches?: Caches;
  #slots = new CacheSlots(0, SLOT_GROWTH);
  #position = 0;

  constructor(weights: Weights, shape: ModelShape) {
    this.vocabularySize = shape.targetSize;
    this.#ops = new TorchOperations(weights);
    this.model = networkOf(this.#ops, shape);
    this.#placement = weights.placement;
    this.#targetCaches = stateSizesOf(shape).target;
  }

  async start(sources: number[][]): Promise<void> {
    // The batch before may have filled the memory.
    free(this.#caches);
    this.#position = 0;
    this.#slots = new CacheSlots(sources.length, SLOT_GROWTH);
    scope(() => {
      const tokens = uploadTokens(sources, this.#placement);
      try {
        const { source, carried } = this.model.encode(tokens);
        const target = mapCaches(source.slice(0, this.#targetCaches), (part) => aten.narrow(part, 2, 0, 0));
        this.#replace({ source, sourceMask: aten.alias(tokens.layout.paddingMask), target, carried });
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
    const { device, dtype } = this.#placement;
    const claimed = this.#slots.claim();
    const { capacity, mask } = this.#slots;
    const [sentences, width] = [shapeOf(this.#caches!.sourceMask)[0]!, ids.length / this.#slots.sentences];
    const rows = sentences * width;
    return scope(() => {
      this.#growTo(capacity);
      const places = {
        mask: upload(padded(mask, new Float32Array(rows * capacity)), [sentences, 1, width, capacity], device, dtype),
        slots: upload(padded(claimed, new Int32Array(rows)), [sentences, 1, width, 1], device, DType.int64),
      };
      const latest = uploadIndices(padded(ids, new Int32Array(rows)), device);
      const positions = uploadIndices(new Int32Array(rows).fill(this.#position++), device);
      const { states, carried } = this.model.step({ ...this.#caches!, places }, latest, positions);
      this.#replace({ carried });
      this.#slots.occupy(claimed);
      return aten.logSoftmax(aten.narrow(this.model.logits(states), 0, 0, ids.length), -1, DType.float32);
    });
  }

  async reorder(rows: Int32Array, sentences?: Int32Array): Promise<void> {
    this.#slots.reorder(rows, sentences);
    if (sentences) this.#keepOnly(sentences);
    const { sourceMask, carried } = this.#caches!;
    if (carried.length === 0) return;
    const withFiller = (shapeOf(sourceMask)[0]! * rows.length) / this.#slots.sentences;
    scope(() => {
      const origins = uploadIndices(padded(rows, new Int32Array(withFiller)), this.#placement.device);
      this.#replace({ carried: carried.map((part) => aten.indexSelect(part, 0, origins)) });
    });
  }

  free(): void {
    free(this.#caches);
    this.#ops.free();
  }

  #keepOnly(sentences: Int32Array): void {
    const { source, sourceMask, target } = this.#caches!;
    const gaps = Int32Array.from(sentences.keys()).filter((place) => sentences[place] !== place);
    const before = shapeOf(sourceMask)[0]!;
    const after = sentences.length > (1 - FILLER_SHARE) * before ? before : sentences.length;
    scope(() => {
      const to = uploadIndices(gaps, this.#placement.device);
      const from = uploadIndices(
        gaps.map((place) => sentences[place]!),
        this.#placement.device,
      );
      const closeGaps = (part: Tensor) =>
        aten.narrow(aten.indexCopy_(part, 0, to, aten.indexSelect(part, 0, from)), 0, 0, after);
      this.#replace({
        source: mapCaches(source, closeGaps),
        sourceMask: closeGaps(sourceMask),
        target: mapCaches(target, closeGaps),
      });
    });
  }

  #growTo(capacity: number): void {
    const { target } = this.#caches!;
    if (target.length === 0) return;
    const [sentences, heads, before, size] = shapeOf(target[0]![0]) as [number, number, number, number];
    if (capacity === before) return;
    const { device, dtype } = this.#placement;
    const more = aten.zeros([sentences, heads, capacity - before, size], dtype, undefined, device);
    this.#replace({ target: mapCaches(target, (part) => aten.cat([part, more], 2)) });
  }

  #replace(parts: Partial<Caches>): void {
    for (const name of Object.keys(parts) as (keyof Caches)[]) free(this.#caches?.[name]);
    this.#caches = { ...this.#caches!, ...keep(parts) };
  }
}

function padded<Values extends Float32Array | Int32Array>(values: Values, zeros: Values): Values {
  zeros.set(values);
  return zeros;
}

export function likeliest(logProbabilities: Tensor, count: number): Continuations {
  // The ids below the end mark are the unknown and start marks, which no translation holds.
  aten.fill_(aten.narrow(logProbabilities, 1, 0, END_ID), MASKED);
  const [best, bestIds] = aten.topk(logProbabilities, count);
  return { ids: toIntegers(bestIds), logProbabilities: toFloats(best) };
}
