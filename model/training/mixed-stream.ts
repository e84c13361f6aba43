import type { Noise } from "../../plan/noise.ts";
import type { Training } from "../../plan/training.ts";
import { MAX_POSITIONS } from "../../tensor/operations.ts";
import { deriveSeed, type Random } from "../../tensor/random.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import type { Example } from "../batch.ts";
import { BatchStream, type DataPosition } from "./batch-stream.ts";
import { addNoise } from "./noise.ts";
import type { Block } from "./token-files.ts";

export interface TrainingData {
  /** One with `noise` is annotated text, to be restored from that. */
  corpora: { blocks: Block[]; weight: number; noise?: Noise }[];
  vocabulary: Vocabulary;
}

/** Batches in which each corpus has a share of the tokens by its weight, whatever its size. */
export class MixedStream {
  readonly #streams: BatchStream[];

  constructor({ corpora, vocabulary }: TrainingData, training: Training, positions: readonly DataPosition[]) {
    const total = corpora.reduce((sum, { weight }) => sum + weight, 0);
    this.#streams = corpora.map(({ blocks, weight, noise }, index) => {
      const vary = noise ? denoising(vocabulary, noise) : subwordDropout(vocabulary, training.subwordDropout);
      const batchTokens = (training.batchTokens * weight) / total;
      return new BatchStream(blocks, { batchTokens, seed: deriveSeed(training.seed, index), vary }, positions[index]);
    });
  }

  get positions(): DataPosition[] {
    return this.#streams.map(({ position }) => position);
  }

  async next(): Promise<Example[]> {
    return (await Promise.all(this.#streams.map((stream) => stream.next()))).flat();
  }
}

/** Annotated text is in the source's pieces, of which a decoder may have only some. */
function denoising({ source, target, shared }: Vocabulary, noise: Noise) {
  return (sentence: Example, random: Random): Example => {
    const pair = addNoise(sentence, noise, random);
    if (shared) return pair;
    return { ...pair, target: Int32Array.from(target.encode(source.decode(pair.target)).slice(0, MAX_POSITIONS - 1)) };
  };
}

/** Encoding is lossless, so the stored ids give back the text to segment anew. */
function subwordDropout(vocabulary: Vocabulary, rates: Training["subwordDropout"]) {
  if (rates.source === 0 && rates.target === 0) return undefined;
  return (example: Example, random: Random): Example => {
    const segment = (side: keyof Example) => {
      if (rates[side] === 0) return example[side];
      const text = vocabulary[side].decode(example[side]);
      const ids = vocabulary[side].encodeWithDropout(text, rates[side], () => random(2 ** 30) / 2 ** 30);
      return ids.length < MAX_POSITIONS ? Int32Array.from(ids) : example[side];
    };
    return { source: segment("source"), target: segment("target") };
  };
}
