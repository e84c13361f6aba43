import type { Tensor } from "../tensor/bridge.ts";
import { Grid } from "../tensor/grid.ts";
import { type Placement, uploadIndices } from "../tensor/host.ts";
import { MAX_POSITIONS } from "../tensor/operations.ts";
import { pack } from "../tensor/packing.ts";
import { scope } from "../tensor/scope.ts";
import { END_ID, START_ID } from "../text/subwords/tokenizer.ts";
import type { Vocabulary } from "../text/subwords/vocabulary.ts";
import type { Tokens } from "./network.ts";

/** A pair as piece ids, without start or end marks. */
export interface Example {
  source: Int32Array;
  target: Int32Array;
}

/** Noisy text can only be given as pieces, since no text is spelt as a mask. */
export type SourceText = string | number[];

export interface TextPair {
  source: string;
  target: string;
}

export function encodePair(
  vocabulary: Vocabulary,
  { source, target }: { source: SourceText; target: string },
): Example {
  return {
    source: new Int32Array(typeof source === "string" ? vocabulary.source.encode(source.trim()) : source),
    target: new Int32Array(vocabulary.target.encode(target.trim())),
  };
}

/** Changes the pieces that the model is shown. Those that it must predict stay. */
export type InputNoise = (ids: Int32Array, side: keyof Example) => Int32Array;

export interface BatchTensors {
  source: Tokens<Tensor, Grid>;
  target: Tokens<Tensor, Grid>;
  /** The piece that should follow each real target token. */
  gold: Tensor;
}

export function countTokens(examples: readonly Example[], side: keyof Example): number {
  return examples.reduce((count, example) => count + example[side].length + 1, 0);
}

export const countTargetTokens = (examples: readonly Example[]) => countTokens(examples, "target");

/** The tokens of a pair's longer side. */
export const lengthOf = ({ source, target }: Example) => Math.max(source.length, target.length) + 1;

/** A plain loop, since spreading typed arrays would take the host as long as a card takes for the update. */
function append(list: number[], ids: ArrayLike<number>): number[] {
  for (let index = 0; index < ids.length; index++) list.push(ids[index]!);
  return list;
}

export const withEnd = (ids: ArrayLike<number>): number[] => append(append([], ids), [END_ID]);

/** Cuts examples, in their order, into batches in which neither side has more than `batchTokens` tokens. */
export function cutIntoBatches<Item extends Example>(examples: readonly Item[], batchTokens: number): Item[][] {
  const batches: Item[][] = [];
  let sourceTokens = 0;
  let targetTokens = 0;
  for (const example of examples) {
    const [source, target] = [example.source.length + 1, example.target.length + 1];
    if (batches.length === 0 || sourceTokens + source > batchTokens || targetTokens + target > batchTokens) {
      batches.push([]);
      sourceTokens = targetTokens = 0;
    }
    batches.at(-1)!.push(example);
    sourceTokens += source;
    targetTokens += target;
  }
  return batches;
}

export function byLength(a: Example, b: Example): number {
  return lengthOf(a) - lengthOf(b);
}

const SCORING_TOKENS = 2048;

/** For scoring known targets. What is longer than a model can read is cut off. */
export function scoringBatches<Item extends Example>(examples: readonly Item[]): Item[][] {
  const cut = (ids: Int32Array) => ids.subarray(0, MAX_POSITIONS - 1);
  const fitting = examples.map((example) => ({ ...example, source: cut(example.source), target: cut(example.target) }));
  return cutIntoBatches(fitting.sort(byLength), SCORING_TOKENS);
}

/** The caller must free the layout. */
export function uploadTokens(sentences: number[][], placement: Placement, rowMultiple = 1): Tokens<Tensor, Grid> {
  const packing = pack(sentences, rowMultiple);
  return {
    ids: uploadIndices(packing.ids, placement.device),
    positions: uploadIndices(packing.positions, placement.device),
    layout: new Grid(packing, placement),
  };
}

/** A CPU compiles a kernel for each shape, so it gets filler rows. A card needs none. */
const rowMultipleFor = ({ device }: Placement) => (device === "cpu" ? 32 : 1);

/** Runs `use` in a scope that holds the batch's tensors. */
export function withBatch<Result>(
  examples: readonly Example[],
  placement: Placement,
  use: (batch: BatchTensors) => Result,
  noise: InputNoise = (ids) => ids,
): Result {
  return scope(() => {
    const sources = examples.map(({ source }) => withEnd(noise(source, "source")));
    const targets = examples.map(({ target }) => append([START_ID], noise(target, "target")));
    const source = uploadTokens(sources, placement, rowMultipleFor(placement));
    const target = uploadTokens(targets, placement, rowMultipleFor(placement));
    const gold = uploadIndices(pack(examples.map((example) => withEnd(example.target))).ids, placement.device);
    try {
      return use({ source, target, gold });
    } finally {
      source.layout.free();
      target.layout.free();
    }
  });
}
