import { Heap } from "./heap.ts";

/** Text within which pieces may be merged. */
export interface Chunk {
  text: string;
  occurrences: number;
  /** Its occurrences, each times the weight of its text. A whole number, so that sums are exact. */
  weight: number;
}

const NONE = -1;

// Millions of objects would keep the garbage collector busy, so positions and pairs are runs of numbers in one array
// each, and are known by where their run starts. FIRST and END bound a pair's list of positions.
const [SYMBOL, NEXT, PREVIOUS, PAIR, CHUNK, POSITION_FIELDS] = [0, 1, 2, 3, 4, 5];
const [KEY, OCCURRENCES, WEIGHT, FIRST, END, PAIR_FIELDS] = [0, 1, 2, 3, 4, 5];

/** Counts neighbouring symbols, and keeps the counts right as pairs are merged, at a cost linear in what changes. */
export class PairCounts {
  readonly #symbolLimit: number;
  /** Each chunk's occurrences and weight. */
  readonly #chunks: Float64Array;
  /** The chunks lie end to end, with NONE around each. */
  readonly #text: Int32Array;
  #pairs = new Float64Array(PAIR_FIELDS * 1024);
  #pairsEnd = 0;
  /** The pairs from here on were made by the latest merge. Only these can still grow. */
  #firstFresh = 0;
  /** By symbol: its latest pairs with a merged symbol after it, and before it. */
  readonly #beforeMerged: Int32Array;
  readonly #afterMerged: Int32Array;
  /** Where fresh pairs stand. */
  readonly #unlisted: Int32Array;
  #unlistedEnd = 0;
  /** Each pair's positions, from the left. Some have been merged away since. */
  readonly #lists: Int32Array;
  #listsEnd = 0;
  readonly #queue = new Heap((pair) => this.#pairs[pair + KEY]!);

  /** Every symbol is below `symbolLimit`. A code point without one pairs with nothing. */
  constructor(chunks: readonly Chunk[], symbolOf: ReadonlyMap<number, number>, symbolLimit: number) {
    const length = chunks.reduce((sum, { text }) => sum + text.length + 1, 1);
    this.#symbolLimit = symbolLimit;
    this.#chunks = new Float64Array(2 * chunks.length);
    this.#text = new Int32Array(POSITION_FIELDS * length).fill(NONE);
    this.#beforeMerged = new Int32Array(symbolLimit).fill(NONE);
    this.#afterMerged = new Int32Array(symbolLimit).fill(NONE);
    this.#unlisted = new Int32Array(length);
    // Each join removes a symbol and makes at most two pairs.
    this.#lists = new Int32Array(3 * length);
    const known = new Map<number, number>();
    let position = 0;
    chunks.forEach(({ text, occurrences, weight }, index) => {
      this.#chunks[2 * index] = occurrences;
      this.#chunks[2 * index + 1] = weight;
      position = this.#layOut(text, 2 * index, position, symbolOf, known);
    });
    this.#queueFresh();
  }

  /** The heaviest pair that has not been taken and occurs more than once. */
  take(): { pair: number; left: number; right: number } | undefined {
    const pairs = this.#pairs;
    while (this.#queue.size > 0) {
      const queuedWeight = -this.#queue.firstPriority;
      const pair = this.#queue.pop();
      if (pairs[pair + OCCURRENCES]! < 2) continue;
      const key = pairs[pair + KEY]!;
      if (pairs[pair + WEIGHT] !== queuedWeight) this.#queue.push(-pairs[pair + WEIGHT]!, pair);
      else return { pair, left: Math.floor(key / this.#symbolLimit), right: key % this.#symbolLimit };
    }
    return undefined;
  }

  merge(pair: number, merged: number): void {
    const text = this.#text;
    for (let at = this.#pairs[pair + FIRST]! | 0, end = this.#pairs[pair + END]! | 0; at < end; at++) {
      const position = this.#lists[at]!;
      if (text[position + PAIR] !== pair) continue;
      const before = text[position + PREVIOUS]!;
      const absorbed = text[position + NEXT]!;
      const after = text[absorbed + NEXT]!;
      this.#remove(before);
      this.#remove(position);
      this.#remove(absorbed);
      text[position + SYMBOL] = merged;
      text[position + NEXT] = after;
      text[after + PREVIOUS] = position;
      const left = text[before + SYMBOL]!;
      const right = text[after + SYMBOL]!;
      if (left !== NONE) this.#add(before, this.#freshPair(this.#beforeMerged, left, left, merged));
      if (right !== NONE) this.#add(position, this.#freshPair(this.#afterMerged, right, merged, right));
    }
    this.#queueFresh();
  }

  /** Writes a chunk after the gap at `gap`, and returns the gap that follows it. */
  #layOut(
    letters: string,
    chunk: number,
    gap: number,
    symbolOf: ReadonlyMap<number, number>,
    known: Map<number, number>,
  ): number {
    const text = this.#text;
    let position = gap;
    for (let index = 0; index < letters.length; index++) {
      const point = letters.codePointAt(index)!;
      if (point > 0xffff) index++;
      const before = position;
      const left = text[before + SYMBOL]!;
      const right = symbolOf.get(point) ?? NONE;
      position += POSITION_FIELDS;
      text[position + SYMBOL] = right;
      text[position + NEXT] = position + POSITION_FIELDS;
      text[position + PREVIOUS] = before;
      text[position + CHUNK] = chunk;
      if (left === NONE || right === NONE) continue;
      const key = left * this.#symbolLimit + right;
      let pair = known.get(key);
      if (pair === undefined) {
        pair = this.#newPair(key);
        known.set(key, pair);
      }
      this.#add(before, pair);
    }
    return position + POSITION_FIELDS;
  }

  #freshPair(latest: Int32Array, neighbour: number, left: number, right: number): number {
    if (latest[neighbour]! < this.#firstFresh) latest[neighbour] = this.#newPair(left * this.#symbolLimit + right);
    return latest[neighbour]!;
  }

  #newPair(key: number): number {
    const pair = this.#pairsEnd;
    if (pair === this.#pairs.length) {
      const pairs = new Float64Array(2 * pair);
      pairs.set(this.#pairs);
      this.#pairs = pairs;
    }
    this.#pairs[pair + KEY] = key;
    this.#pairsEnd += PAIR_FIELDS;
    return pair;
  }

  #add(position: number, pair: number): void {
    // In "abab", the first join's position gets one pair and then another, but must be listed once.
    if (this.#unlistedEnd === 0 || this.#unlisted[this.#unlistedEnd - 1] !== position)
      this.#unlisted[this.#unlistedEnd++] = position;
    this.#text[position + PAIR] = pair;
    this.#pairs[pair + END]!++;
    this.#count(position, pair, 1);
  }

  #remove(position: number): void {
    const pair = this.#text[position + PAIR]!;
    if (pair === NONE) return;
    this.#text[position + PAIR] = NONE;
    this.#count(position, pair, -1);
  }

  #count(position: number, pair: number, sign: number): void {
    const chunk = this.#text[position + CHUNK]!;
    this.#pairs[pair + OCCURRENCES]! += sign * this.#chunks[chunk]!;
    this.#pairs[pair + WEIGHT]! += sign * this.#chunks[chunk + 1]!;
  }

  /** Until now, a fresh pair's END has held the room that its list needs. */
  #queueFresh(): void {
    const pairs = this.#pairs;
    for (let pair = this.#firstFresh; pair < this.#pairsEnd; pair += PAIR_FIELDS) {
      const first = this.#listsEnd;
      this.#listsEnd += pairs[pair + END]! | 0;
      pairs[pair + FIRST] = first;
      pairs[pair + END] = first;
      if (pairs[pair + OCCURRENCES]! > 1) this.#queue.push(-pairs[pair + WEIGHT]!, pair);
    }
    for (let at = 0; at < this.#unlistedEnd; at++) {
      const position = this.#unlisted[at]!;
      const pair = this.#text[position + PAIR]!;
      if (pair !== NONE) this.#lists[pairs[pair + END]!++ | 0] = position;
    }
    this.#firstFresh = this.#pairsEnd;
    this.#unlistedEnd = 0;
  }
}
