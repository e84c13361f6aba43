import { Heap } from "./heap.ts";

/** A run of symbols within which pieces may be merged. */
export interface Chunk {
  symbols: number[];
  occurrences: number;
  /** Its occurrences, each times the weight of its text. A whole number, so that sums are exact. */
  weight: number;
}

interface Pair {
  occurrences: number;
  weight: number;
  /** Where its left symbol stood when the pair arose. Later merges may have taken either symbol. */
  positions: number[];
}

const NONE = -1;

/** Counts neighbouring symbols, and keeps the counts right as pairs are merged, at a cost linear in what changes. */
export class PairCounts {
  readonly #symbolLimit: number;
  readonly #symbols: Int32Array;
  readonly #next: Int32Array;
  readonly #previous: Int32Array;
  readonly #occurrences: Float64Array;
  readonly #weights: Float64Array;
  readonly #pairs = new Map<number, Pair>();
  readonly #queue = new Heap();
  #unqueued: number[] = [];

  /** Every symbol is below `symbolLimit`. A negative one pairs with nothing. */
  constructor(chunks: readonly Chunk[], symbolLimit: number) {
    const length = chunks.reduce((sum, { symbols }) => sum + symbols.length + 1, 1);
    this.#symbolLimit = symbolLimit;
    // The chunks lie end to end, with NONE around each.
    this.#symbols = new Int32Array(length).fill(NONE);
    this.#next = new Int32Array(length).map((_, position) => position + 1);
    this.#previous = new Int32Array(length).map((_, position) => position - 1);
    this.#occurrences = new Float64Array(length);
    this.#weights = new Float64Array(length);
    let position = 1;
    for (const { symbols, occurrences, weight } of chunks) {
      for (const symbol of symbols) {
        this.#symbols[position] = symbol;
        this.#occurrences[position] = occurrences;
        this.#weights[position] = weight;
        this.#add(position++ - 1);
      }
      position++;
    }
  }

  /** The heaviest pair that has not been taken and occurs more than once. */
  take(): [left: number, right: number] | undefined {
    for (const key of this.#unqueued) this.#enqueue(key);
    this.#unqueued = [];
    while (this.#queue.size > 0) {
      const queuedWeight = -this.#queue.firstPriority;
      const key = this.#queue.pop();
      const pair = this.#pairs.get(key);
      if (pair?.weight !== queuedWeight || pair.occurrences < 2) this.#enqueue(key);
      else return [Math.floor(key / this.#symbolLimit), key % this.#symbolLimit];
    }
    return undefined;
  }

  merge(left: number, right: number, merged: number): void {
    const key = left * this.#symbolLimit + right;
    for (const position of this.#pairs.get(key)!.positions) {
      if (this.#keyAt(position) !== key) continue;
      const before = this.#previous[position]!;
      const absorbed = this.#next[position]!;
      const after = this.#next[absorbed]!;
      this.#remove(before);
      this.#remove(absorbed);
      this.#symbols[position] = merged;
      this.#symbols[absorbed] = NONE;
      this.#next[position] = after;
      this.#previous[after] = position;
      this.#add(before);
      this.#add(position);
    }
    this.#pairs.delete(key);
  }

  #keyAt(position: number): number {
    const left = this.#symbols[position]!;
    const right = this.#symbols[this.#next[position]!]!;
    return left < 0 || right < 0 ? NONE : left * this.#symbolLimit + right;
  }

  #add(position: number): void {
    const key = this.#keyAt(position);
    if (key === NONE) return;
    let pair = this.#pairs.get(key);
    if (pair === undefined) {
      pair = { occurrences: 0, weight: 0, positions: [] };
      this.#pairs.set(key, pair);
      this.#unqueued.push(key);
    }
    pair.occurrences += this.#occurrences[position]!;
    pair.weight += this.#weights[position]!;
    pair.positions.push(position);
  }

  #remove(position: number): void {
    const pair = this.#pairs.get(this.#keyAt(position));
    if (pair === undefined) return;
    pair.occurrences -= this.#occurrences[position]!;
    pair.weight -= this.#weights[position]!;
  }

  /** Once the merge that made a pair is over, its counts only fall, so a pair that is too rare can be forgotten. */
  #enqueue(key: number): void {
    const pair = this.#pairs.get(key);
    if (pair && pair.occurrences > 1) this.#queue.push(-pair.weight, key);
    else this.#pairs.delete(key);
  }
}
