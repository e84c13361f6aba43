// The text as numbers in a scratch file, so that it is split into tokens once and is never in memory.
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { type Random, shuffle } from "../../tensor/random.ts";

export const SENTENCE_END = -1;

/** Blocks are shuffled, so that no corpus comes last. A longer sentence is cut. */
export const BLOCK_TOKENS = 4096;

/** A token that first appears after this many others is too rare to matter, and is passed over. */
const MOST_TYPES = 10_000_000;

export class TokenStream {
  /** The distinct tokens, by their numbers. */
  readonly tokens: string[] = [];
  readonly counts: number[] = [];
  sentences = 0;
  readonly #numbers = new Map<string, number>();
  readonly #file: number;
  readonly #block = new Int32Array(BLOCK_TOKENS);
  #length = 0;
  /** Where each block starts in the file, and where the last ends. */
  readonly #offsets = [0];

  constructor(path: string) {
    this.#file = openSync(path, "w+");
  }

  add(sentence: readonly string[]): void {
    if (sentence.length === 0) return;
    this.sentences++;
    if (this.#length + sentence.length >= BLOCK_TOKENS) this.#flush();
    for (const token of sentence) {
      const number = this.#numbers.get(token) ?? this.#enter(token);
      if (number === undefined) continue;
      this.counts[number]!++;
      this.#block[this.#length++] = number;
      if (this.#length === BLOCK_TOKENS - 1) {
        this.#block[this.#length++] = SENTENCE_END;
        this.#flush();
      }
    }
    this.#block[this.#length++] = SENTENCE_END;
  }

  /** Every block ends a sentence, and is overwritten by the next. */
  *shuffledBlocks(random: Random): Generator<Int32Array> {
    this.#flush();
    for (const index of shuffle([...this.#offsets.keys()].slice(1), random)) {
      const start = this.#offsets[index - 1]!;
      const bytes = readSync(this.#file, this.#block, 0, this.#offsets[index]! - start, start);
      yield this.#block.subarray(0, bytes / 4);
    }
  }

  close(): void {
    closeSync(this.#file);
  }

  #enter(token: string): number | undefined {
    if (this.tokens.length === MOST_TYPES) return undefined;
    // A copy, since a slice would keep its whole sentence in memory.
    const copy = Buffer.from(token).toString();
    this.#numbers.set(copy, this.tokens.length);
    this.counts.push(0);
    return this.tokens.push(copy) - 1;
  }

  #flush(): void {
    if (this.#length === 0) return;
    writeFileSync(this.#file, this.#block.subarray(0, this.#length));
    this.#offsets.push(this.#offsets.at(-1)! + 4 * this.#length);
    this.#length = 0;
  }
}
