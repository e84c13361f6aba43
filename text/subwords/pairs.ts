import { Heap } from "./heap.ts";

/** Text within which pieces may be merged. */
export interface Chunk {
  text: string;
  occurrences: number;
  /** Its occurrences, each times the weight of its text. A whole number, so that sums are exact. */
  weight: number;
}

interface Pair {
  occurrences: number;
  weight: number;
  /** The ends of the list of positions where its left symbol stands. */
  first: number;
  last: number;
}

const NONE = -1;

/** Counts neighbouring symbols, and keeps the counts right as pairs are merged, at a cost linear in what changes. */
export class PairCounts {
  readonly #symbolLimit: number;
  readonly #chunks: readonly Chunk[];
  // By position. The chunks lie end to end, with NONE around each.
  readonly #symbols: Int32Array;
  readonly #chunkAt: Int32Array;
  readonly #next: Int32Array;
  readonly #previous: Int32Array;
  readonly #nextOfPair: Int32Array;
  readonly #previousOfPair: Int32Array;
  readonly #pairs = new Map<number, Pair>();
  readonly #queue = new Heap();
  #unqueued: number[] = [];

  /** Every symbol is below `symbolLimit`. A character without one pairs with nothing. */
  constructor(chunks: readonly Chunk[], symbolOf: ReadonlyMap<string, number>, symbolLimit: number) {
    const length = chunks.reduce((sum, { text }) => sum + text.length + 1, 1);
    this.#symbolLimit = symbolLimit;
    this.#chunks = chunks;
    this.#symbols = new Int32Array(length).fill(NONE);
    this.#chunkAt = new Int32Array(length);
    this.#next = new Int32Array(length);
    this.#previous = new Int32Array(length);
    this.#nextOfPair = new Int32Array(length);
    this.#previousOfPair = new Int32Array(length);
    let position = 0;
    chunks.forEach(({ text }, index) => {
      for (const character of text) {
        position++;
        this.#symbols[position] = symbolOf.get(character) ?? NONE;
        this.#chunkAt[position] = index;
        this.#next[position] = position + 1;
        this.#previous[position] = position - 1;
        this.#add(position - 1);
      }
      position++;
    });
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
    const pair = this.#pairs.get(key)!;
    while (pair.first !== NONE) {
      const position = pair.first;
      const before = this.#previous[position]!;
      const absorbed = this.#next[position]!;
      const after = this.#next[absorbed]!;
      this.#remove(before);
      this.#remove(position);
      this.#remove(absorbed);
      this.#symbols[position] = merged;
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
      pair = { occurrences: 0, weight: 0, first: NONE, last: NONE };
      this.#pairs.set(key, pair);
      this.#unqueued.push(key);
    }
    const chunk = this.#chunks[this.#chunkAt[position]!]!;
    pair.occurrences += chunk.occurrences;
    pair.weight += chunk.weight;
    this.#link(pair, pair.last, position);
    this.#link(pair, position, NONE);
  }

  #remove(position: number): void {
    const pair = this.#pairs.get(this.#keyAt(position));
    if (pair === undefined) return;
    const chunk = this.#chunks[this.#chunkAt[position]!]!;
    pair.occurrences -= chunk.occurrences;
    pair.weight -= chunk.weight;
    this.#link(pair, this.#previousOfPair[position]!, this.#nextOfPair[position]!);
  }

  #link(pair: Pair, earlier: number, later: number): void {
    if (earlier === NONE) pair.first = later;
    else this.#nextOfPair[earlier] = later;
    if (later === NONE) pair.last = earlier;
    else this.#previousOfPair[later] = earlier;
  }

  /** Once the merge that made a pair is over, its counts only fall, so a pair that is too rare can be forgotten. */
  #enqueue(key: number): void {
    const pair = this.#pairs.get(key);
    if (pair && pair.occurrences > 1) this.#queue.push(-pair.weight, key);
    else this.#pairs.delete(key);
  }
}
