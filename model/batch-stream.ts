import { type Random, seededRandom, shuffle } from "../tensor/random.ts";
import { byLength, cutIntoBatches, type Example } from "./batch.ts";
import { type Block, readBlock } from "./token-files.ts";

/** With the seed, this fixes every batch that follows. */
export interface DataPosition {
  epoch: number;
  window: number;
  batch: number;
}

const DATA_START: DataPosition = { epoch: 0, window: 0, batch: 0 };

interface StreamOptions {
  batchTokens: number;
  seed: number;
  /** Applied to each pair in each epoch. */
  vary?(example: Example, random: Random): Example;
  /** The most blocks in memory at once. */
  windowBlocks?: number;
}

/**
 * Training batches without end, in memory that does not grow with the corpus. Each epoch deals the shuffled blocks
 * into windows. A window's pairs are shuffled, grouped by length and cut into batches, which are shuffled again.
 */
export class BatchStream {
  readonly #blocks: readonly Block[];
  readonly #options: StreamOptions;
  readonly #windows: number;
  #position: DataPosition;
  #batches?: Example[][];

  constructor(blocks: readonly Block[], options: StreamOptions, position = DATA_START) {
    this.#blocks = blocks;
    this.#options = options;
    this.#windows = Math.ceil(blocks.length / (options.windowBlocks ?? 256));
    this.#position = position;
  }

  /** Where the next batch is. */
  get position(): DataPosition {
    return this.#position;
  }

  async next(): Promise<Example[]> {
    this.#batches ??= await this.#readWindow();
    const { epoch, window, batch } = this.#position;
    const examples = this.#batches[batch]!;
    if (batch + 1 < this.#batches.length) {
      this.#position = { epoch, window, batch: batch + 1 };
    } else {
      this.#batches = undefined;
      this.#position =
        window + 1 < this.#windows ? { epoch, window: window + 1, batch: 0 } : { ...DATA_START, epoch: epoch + 1 };
    }
    return examples;
  }

  async #readWindow(): Promise<Example[][]> {
    const { seed, batchTokens, vary } = this.#options;
    const { epoch, window } = this.#position;
    const dealt = shuffle([...this.#blocks], seededRandom(seed, epoch));
    const examples: Example[] = [];
    for (let index = window; index < dealt.length; index += this.#windows) {
      examples.push(...(await readBlock(dealt[index]!)));
    }
    const random = seededRandom(seed, epoch, window);
    const sorted = shuffle(vary ? examples.map((example) => vary(example, random)) : examples, random).sort(byLength);
    // Cut from the long end: the last batch may be nearly empty, and had better hold many short pairs than one long.
    return shuffle(cutIntoBatches(sorted.reverse(), batchTokens), random);
  }
}
