import { type Random, seededRandom, shuffle } from "../../tensor/random.ts";
import { byLength, cutIntoBatches, type Example } from "../batch.ts";
import { type Block, readBlock } from "./token-files.ts";

/** With the seed, this fixes every batch that follows. */
export interface DataPosition {
  epoch: number;
  window: number;
  batch: number;
}

const DATA_START: DataPosition = { epoch: 0, window: 0, batch: 0 };

const BLOCKS_AT_ONCE = 16;

interface StreamOptions {
  batchTokens: number;
  seed: number;
  /** Applied to each pair in each epoch. */
  vary?(example: Example, random: Random): Example;
  /** The most blocks in a window. Two windows are in memory at once. */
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
  /** The window after this one, read bit by bit between updates, so that a card does not wait for it. */
  #upcoming?: Promise<Example[][]>;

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
    if (!this.#batches) {
      this.#batches = await (this.#upcoming ?? this.#readWindow(this.#position));
      this.#upcoming = this.#readWindow(this.#nextWindow());
      // A failure shows when the window is needed.
      this.#upcoming.catch(() => {});
    }
    const { batch } = this.#position;
    const examples = this.#batches[batch]!;
    const isLast = batch + 1 === this.#batches.length;
    this.#position = isLast ? this.#nextWindow() : { ...this.#position, batch: batch + 1 };
    if (isLast) this.#batches = undefined;
    return examples;
  }

  #nextWindow(): DataPosition {
    const { epoch, window } = this.#position;
    return window + 1 < this.#windows ? { epoch, window: window + 1, batch: 0 } : { ...DATA_START, epoch: epoch + 1 };
  }

  async #readWindow({ epoch, window }: DataPosition): Promise<Example[][]> {
    const { seed, batchTokens, vary } = this.#options;
    const dealt = shuffle([...this.#blocks], seededRandom(seed, epoch));
    const random = seededRandom(seed, epoch, window);
    const examples: Example[] = [];
    const own = dealt.filter((_, index) => index % this.#windows === window);
    while (own.length > 0) {
      const blocks = await Promise.all(own.splice(0, BLOCKS_AT_ONCE).map(readBlock));
      for (const example of blocks.flat()) examples.push(vary ? vary(example, random) : example);
    }
    const sorted = shuffle(examples, random).sort(byLength);
    // Cut from the long end: the last batch may be nearly empty, and had better hold many short pairs than one long.
    return shuffle(cutIntoBatches(sorted.reverse(), batchTokens), random);
  }
}
