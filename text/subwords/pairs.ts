import { Heap } from "./heap.ts";

/** Text within which pieces may be merged. */
export interface Chunk {
  text: string;
  occurrences: number;
  /** Its occurrences, each times the weight of its text. A whole number, so that sums are exact. */
  weight: number;
}

export interface Pair {
  left: number;
  right: number;
  occurrences: number;
  weight: number;
  /** Where its left symbol has stood, in order. Some of these may have been merged away. */
  positions: number[];
}

const NONE = -1;

// The numbers of a position lie side by side, as they are read together.
const [SYMBOL, NEXT, PREVIOUS, PAIR, OCCURRENCES, CHUNK] = [0, 1, 2, 3, 4, 5];
const FIELDS = 6;

/** Counts neighbouring symbols, and keeps the counts right as pairs are merged, at a cost linear in what changes. */
export class PairCounts {
  readonly #symbolLimit: number;
  readonly #weights: Float64Array;
  /** The chunks lie end to end, with NONE around each. */
  readonly #text: Int32Array;
  readonly #pairs: Pair[] = [];
  /** The numbers of the pairs that were made since the last `take`. Only these can still grow. */
  readonly #fresh = new Map<number, number>();
  readonly #queued = new Map<number, number>();
  readonly #queue = new Heap();

  /** Every symbol is below `symbolLimit`. A character without one pairs with nothing. */
  constructor(chunks: readonly Chunk[], symbolOf: ReadonlyMap<number, number>, symbolLimit: number) {
    const length = chunks.reduce((sum, { text }) => sum + text.length + 1, 1);
    const all = new Int32Array(FIELDS * length).fill(NONE);
    this.#symbolLimit = symbolLimit;
    this.#weights = Float64Array.from(chunks, ({ weight }) => weight);
    this.#text = all;
    let position = 0;
    chunks.forEach(({ text, occurrences }, chunk) => {
      for (let index = 0; index < text.length; index++) {
        const point = text.codePointAt(index)!;
        if (point > 0xffff) index++;
        position += FIELDS;
        all[position + SYMBOL] = symbolOf.get(point) ?? NONE;
        all[position + NEXT] = position + FIELDS;
        all[position + PREVIOUS] = position - FIELDS;
        all[position + OCCURRENCES] = occurrences;
        all[position + CHUNK] = chunk;
        this.#add(position - FIELDS, position);
      }
      position += FIELDS;
    });
  }

  /** The heaviest pair that has not been taken and occurs more than once. */
  take(): Pair | undefined {
    for (const [key, number] of this.#fresh) this.#enqueue(key, number);
    this.#fresh.clear();
    while (this.#queue.size > 0) {
      const queuedWeight = -this.#queue.firstPriority;
      const key = this.#queue.pop();
      const number = this.#queued.get(key)!;
      const pair = this.#pairs[number]!;
      if (pair.weight === queuedWeight && pair.occurrences > 1) return pair;
      this.#enqueue(key, number);
    }
    return undefined;
  }

  merge(pair: Pair, merged: number): void {
    const text = this.#text;
    for (const position of pair.positions) {
      const number = text[position + PAIR]!;
      if (number === NONE || this.#pairs[number] !== pair) continue;
      const before = text[position + PREVIOUS]!;
      const absorbed = text[position + NEXT]!;
      const after = text[absorbed + NEXT]!;
      this.#remove(before);
      this.#remove(position);
      this.#remove(absorbed);
      text[position + SYMBOL] = merged;
      text[position + NEXT] = after;
      text[after + PREVIOUS] = position;
      this.#add(before, position);
      this.#add(position, after);
    }
    pair.positions.length = 0;
  }

  #add(position: number, next: number): void {
    const text = this.#text;
    const left = text[position + SYMBOL]!;
    const right = text[next + SYMBOL]!;
    if (left === NONE || right === NONE) return;
    const key = left * this.#symbolLimit + right;
    let number = this.#fresh.get(key);
    if (number === undefined) {
      number = this.#pairs.push({ left, right, occurrences: 0, weight: 0, positions: [position] }) - 1;
      this.#fresh.set(key, number);
    } else this.#pairs[number]!.positions.push(position);
    text[position + PAIR] = number;
    this.#count(position, number, 1);
  }

  #remove(position: number): void {
    const number = this.#text[position + PAIR]!;
    if (number === NONE) return;
    this.#text[position + PAIR] = NONE;
    this.#count(position, number, -1);
  }

  #count(position: number, number: number, sign: number): void {
    const pair = this.#pairs[number]!;
    pair.occurrences += sign * this.#text[position + OCCURRENCES]!;
    pair.weight += sign * this.#weights[this.#text[position + CHUNK]!]!;
  }

  /** Once the merge that made a pair is over, its counts only fall, so a pair that is too rare can be forgotten. */
  #enqueue(key: number, number: number): void {
    const pair = this.#pairs[number]!;
    if (pair.occurrences < 2) {
      this.#pairs[number] = FORGOTTEN;
      return;
    }
    this.#queued.set(key, number);
    this.#queue.push(-pair.weight, key);
  }
}

/** Stands for every forgotten pair. Its counts mean nothing. */
const FORGOTTEN: Pair = { left: NONE, right: NONE, occurrences: 0, weight: 0, positions: [] };
