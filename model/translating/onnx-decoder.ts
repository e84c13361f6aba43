import type { InferenceSession, Tensor } from "onnxruntime-node";
import { discard, loadRuntime, openSession, type Runtime } from "../../tensor/onnx-runtime.ts";
import { pack } from "../../tensor/packing.ts";
import { END_ID } from "../../text/subwords/pieces.ts";
import { cacheNames, carriedNames, type ExportedGraphs, piecesFor } from "../exporting/exported-graphs.ts";
import { stateSizesOf } from "../network.ts";
import { CacheSlots } from "./cache-slots.ts";
import { HostCache } from "./host-cache.ts";
import type { Continuations, Decoder } from "./search.ts";

const SLOT_GROWTH = 8;

/** Decodes an exported model on onnxruntime, on the calling thread. The caches stay in JavaScript's memory. */
export class OnnxDecoder implements Decoder {
  readonly #runtime: Runtime;
  readonly #graphs: ExportedGraphs;
  readonly #sessions: Record<"encode" | "step", InferenceSession>;
  readonly #target: Map<string, HostCache>;
  #source = new Map<string, HostCache>();
  #carried = new Map<string, Float32Array>();
  #slots = new CacheSlots(0, SLOT_GROWTH);
  #pieces?: Int32Array;
  #position = 0;

  static async open(graphs: ExportedGraphs): Promise<OnnxDecoder> {
    const sessions = { encode: await openSession(graphs.encode), step: await openSession(graphs.step) };
    return new OnnxDecoder(await loadRuntime(), graphs, sessions);
  }

  private constructor(runtime: Runtime, graphs: ExportedGraphs, sessions: Record<"encode" | "step", InferenceSession>) {
    this.#runtime = runtime;
    this.#graphs = graphs;
    this.#sessions = sessions;
    this.#target = new Map(
      cacheNames("target", stateSizesOf(graphs.shape).target).map((name) => [name, new HostCache()]),
    );
  }

  get vocabularySize(): number {
    return this.#pieces?.length ?? this.#graphs.shape.targetSize - END_ID;
  }

  async start(sources: number[][]): Promise<void> {
    const { width } = this.#graphs.shape;
    const { heads, source, carried } = stateSizesOf(this.#graphs.shape);
    const { ids, positions, cells, rows, mask, sentences, length } = pack(sources);
    for (const { values } of this.#source.values()) discard(values);
    // So that a start after a failed one does not discard them again.
    this.#source.clear();
    const maskShape = [sentences, 1, 1, length];
    const encoded = await this.#sessions.encode.run({
      ids: this.#tensor(ids),
      positions: this.#tensor(positions),
      cells: this.#tensor(cells),
      rows: this.#tensor(rows, [sentences, length]),
      "source.mask": this.#tensor(mask, maskShape),
    });
    this.#source = new Map([["source.mask", new HostCache(mask, maskShape)]]);
    this.#carried = new Map(carriedNames(carried).map((name) => [name, encoded[name]!.data as Float32Array]));
    for (const name of cacheNames("source", source)) {
      const { data, dims } = encoded[name]!;
      this.#source.set(name, new HostCache(data as Float32Array, dims));
    }
    for (const cache of this.#target.values()) cache.empty(sentences, heads, width / heads);
    this.#slots = new CacheSlots(sentences, SLOT_GROWTH);
    this.#pieces = this.#graphs.shortlist && piecesFor(this.#graphs.shortlist, ids);
    this.#position = 0;
  }

  async step(ids: Int32Array, count: number): Promise<Continuations> {
    const claimed = this.#slots.claim();
    const { mask, sentences, capacity } = this.#slots;
    for (const cache of this.#target.values()) cache.grow(capacity);
    const feeds: Record<string, Tensor> = {
      ids: this.#tensor(ids),
      positions: this.#tensor(new Int32Array(ids.length).fill(this.#position++)),
      count: this.#tensor(BigInt64Array.of(BigInt(count))),
      "target.mask": this.#tensor(mask, [sentences, 1, ids.length / sentences, capacity]),
      ...(this.#pieces && { pieces: this.#tensor(this.#pieces) }),
    };
    for (const [name, { values, shape }] of [...this.#source, ...this.#target])
      feeds[name] = this.#tensor(values, shape);
    for (const [name, rows] of this.#carried) feeds[name] = this.#tensor(rows, [ids.length, this.#graphs.shape.width]);
    const results = await this.#sessions.step.run(feeds);
    this.#replaceCarried((name) => results[`next.${name}`]!.data as Float32Array);
    for (const [name, cache] of this.#target) {
      const added = results[name.replace("target", "added")]!.data as Float32Array;
      cache.write(added, claimed);
      discard(added);
    }
    this.#slots.occupy(claimed);
    const [best, bestIds] = [results["next.logProbabilities"]!, results["next.ids"]!];
    return { ids: bestIds.data as Int32Array, logProbabilities: best.data as Float32Array };
  }

  async reorder(rows: Int32Array, sentences?: Int32Array): Promise<void> {
    this.#slots.reorder(rows, sentences);
    if (sentences) for (const [, cache] of [...this.#source, ...this.#target]) cache.keep(sentences);
    const { width } = this.#graphs.shape;
    this.#replaceCarried((_, before) => {
      const after = new Float32Array(rows.length * width);
      for (const [to, from] of rows.entries()) after.set(before.subarray(from * width, (from + 1) * width), to * width);
      return after;
    });
  }

  #replaceCarried(replace: (name: string, before: Float32Array) => Float32Array): void {
    for (const [name, before] of this.#carried) {
      this.#carried.set(name, replace(name, before));
      discard(before);
    }
  }

  #tensor(values: Float32Array | Int32Array | BigInt64Array, shape: readonly number[] = [values.length]): Tensor {
    return new this.#runtime.Tensor(values as Float32Array, shape);
  }
}
