// The end of the step graph: from the decoder's states to each hypothesis's likeliest pieces. Done plainly, this is
// nearly half of a step, most of it spent in moving the scores of a whole vocabulary through memory.
import type { OnnxGraph } from "../../tensor/onnx-graph.ts";
import type { FloatWeights } from "../../tensor/onnx-weights.ts";
import { MASKED } from "../../tensor/packing.ts";
import { END_ID } from "../../text/subwords/pieces.ts";
import { type ModelShape, outputLayerOf } from "../network.ts";

/** The vocabulary is scored in parts of about this many pieces, whose scores stay in the processor's cache. */
const PART = 8192;

/** The k best pieces lie in the k blocks with the highest maxima, and maxima are far faster to find than ranks. */
const BLOCK = 64;

/** Values of the graph, each [hypotheses, count] and best first. */
interface Likeliest {
  logProbabilities: string;
  ids: string;
}

export class OutputLayer {
  readonly #graph: OnnxGraph;
  readonly #weights: FloatWeights;
  readonly #shape: ModelShape;

  constructor(graph: OnnxGraph, weights: FloatWeights, shape: ModelShape) {
    this.#graph = graph;
    this.#weights = weights;
    this.#shape = shape;
  }

  /** Among the `pieces` that an input lists, as if there were no others. */
  likeliestAmong(pieces: string, states: string, count: string): Likeliest {
    const graph = this.#graph;
    const { weight, bias } = outputLayerOf(this.#shape);
    const product = { weight, outputs: pieces, bias: this.#weights.floats(bias, pieces), varies: true };
    const all = graph.node("LogSoftmax", [this.#weights.multiply(states, product)]);
    const [logProbabilities, places] = this.#topK(all, count);
    return { logProbabilities, ids: graph.node("Gather", [pieces, places]) };
  }

  /** The unknown and start marks have their share of the probability, but are never chosen. */
  likeliest(states: string, count: string): Likeliest {
    const graph = this.#graph;
    const { targetSize } = this.#shape;
    const size = BLOCK * Math.ceil((targetSize - END_ID) / Math.ceil(targetSize / PART) / BLOCK);
    const parts = [];
    for (let first = END_ID; first < targetSize; first += size)
      parts.push(this.#bestOfPart(states, first, size, count));
    const join = (values: string[]) => graph.node("Concat", values, { axis: 1 });
    const [logits, ids] = [join(parts.map((part) => part.logits)), join(parts.map((part) => part.ids))];
    const logSums = join([this.#logits(states, 0, END_ID), ...parts.map((part) => part.logSum)]);
    const logSum = graph.node("ReduceLogSumExp", [logSums, graph.integers([1])]);
    const [logProbabilities, places] = this.#topK(graph.node("Sub", [logits, logSum]), count);
    return { logProbabilities, ids: graph.cast(this.#gather(ids, places), "int32") };
  }

  #bestOfPart(states: string, first: number, size: number, count: string) {
    const graph = this.#graph;
    const all = this.#logits(states, first, size);
    const shares = graph.node("LogSoftmax", [all]);
    const atMost = (limit: number) => graph.node("Min", [count, graph.integers([limit])]);
    const blocks = graph.reshape(shares, [0, -1, BLOCK]);
    const maxima = graph.node("ReduceMax", [blocks, graph.integers([2])], { keepdims: 0 });
    const [, bestBlocks] = this.#topK(maxima, atMost(size / BLOCK));
    const candidates = graph.node("GatherND", [blocks, graph.reshape(bestBlocks, [0, 0, 1])], { batch_dims: 1 });
    const [best, places] = this.#topK(graph.reshape(candidates, [0, -1]), atMost(size));

    const block = graph.integers(BLOCK);
    const starts = graph.node("Mul", [this.#gather(bestBlocks, graph.node("Div", [places, block])), block]);
    const offsets = graph.node("Add", [starts, graph.node("Mod", [places, block])]);
    // LogSoftmax is the fast way to the log of a sum: that is what it subtracted.
    const leader = (x: string) => graph.node("Gather", [x, graph.integers([0])], { axis: 1 });
    const logSum = graph.node("Sub", [this.#gather(all, leader(offsets)), leader(best)]);
    return {
      logits: graph.node("Add", [best, logSum]),
      ids: graph.node("Add", [offsets, graph.integers(first)]),
      logSum,
    };
  }

  /** Of `size` pieces from `first` on. Those past the vocabulary's end are masked. */
  #logits(states: string, first: number, size: number): string {
    const { weight, bias } = outputLayerOf(this.#shape);
    const biases = this.#weights.stored.get(bias)!.values;
    const ids = Int32Array.from({ length: size }, (_, offset) => Math.min(first + offset, biases.length - 1));
    const own = Float32Array.from(ids, (_, offset) => biases[first + offset] ?? MASKED);
    return this.#weights.multiply(states, {
      weight,
      outputs: this.#graph.constant(`pieces from ${first}`, ids, [size]),
      bias: this.#graph.constant(`${bias} from ${first}`, own, [size]),
    });
  }

  #topK(x: string, count: string) {
    return this.#graph.nodeWithOutputs(2, "TopK", [x, count]) as [values: string, places: string];
  }

  #gather(x: string, places: string): string {
    return this.#graph.node("GatherElements", [x, places], { axis: 1 });
  }
}
