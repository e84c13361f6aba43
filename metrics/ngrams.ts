// N-grams are matched without building strings: an n-gram's number follows from its prefix's number and last symbol.

const ABSENT = 0;
/** The prefix of every single symbol. */
const ROOT = 1;

/** An open hash table of one hypothesis's n-grams. It is reused, because a Map for each segment is far slower. */
class NgramCounter {
  readonly #slots: Int32Array;
  // By an n-gram's number.
  readonly #prefixes: Int32Array;
  readonly #symbols: Int32Array;
  readonly #offered: Int32Array;
  readonly #matched: Int32Array;
  readonly #seen: Int32Array;
  /** The n-gram at each start in the hypothesis, and then in each reference. */
  readonly #ngrams: Int32Array;
  #unusedBits = 0;
  #size = 0;

  readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.#slots = new Int32Array(4 * capacity);
    this.#prefixes = new Int32Array(capacity);
    this.#symbols = new Int32Array(capacity);
    this.#offered = new Int32Array(capacity);
    this.#matched = new Int32Array(capacity);
    this.#seen = new Int32Array(capacity);
    this.#ngrams = new Int32Array(capacity);
  }

  reset(mostNgrams: number, starts: number): void {
    this.#unusedBits = Math.clz32(mostNgrams | 1) - 1;
    this.#slots.fill(ABSENT, 0, (-1 >>> this.#unusedBits) + 1);
    this.#ngrams.fill(ROOT, 0, starts);
    this.#matched[ROOT] = 1;
    this.#size = ROOT + 1;
  }

  /** Adds a symbol to the hypothesis's n-gram at each start, but gives up on those that did not match. */
  offer(symbols: number[], last: number): void {
    const ngrams = this.#ngrams;
    for (let start = 0; start + last < symbols.length; start++) {
      const prefix = ngrams[start]!;
      if (this.#matched[prefix] === 0) continue;
      const symbol = symbols[start + last]!;
      const slot = this.#slotOf(prefix, symbol);
      let ngram = this.#slots[slot]!;
      if (ngram === ABSENT) {
        ngram = this.#slots[slot] = this.#size++;
        this.#prefixes[ngram] = prefix;
        this.#symbols[ngram] = symbol;
        this.#offered[ngram] = this.#matched[ngram] = this.#seen[ngram] = 0;
      }
      ngrams[start] = ngram;
      this.#offered[ngram]!++;
    }
  }

  /** Likewise for the reference that starts at `offset`. Returns the matches that earlier references did not have. */
  match(symbols: number[], last: number, offset: number, isFirst: boolean): number {
    const ngrams = this.#ngrams;
    const matched = this.#matched;
    const seen = this.#seen;
    if (!isFirst) seen.fill(0, 0, this.#size);
    let matches = 0;
    for (let start = 0; start + last < symbols.length; start++) {
      const prefix = ngrams[offset + start]!;
      if (prefix === ABSENT) continue;
      const ngram = this.#slots[this.#slotOf(prefix, symbols[start + last]!)]!;
      ngrams[offset + start] = ngram;
      if (ngram === ABSENT || ++seen[ngram]! <= matched[ngram]! || matched[ngram] === this.#offered[ngram]) continue;
      matched[ngram]!++;
      matches++;
    }
    return matches;
  }

  #slotOf(prefix: number, symbol: number): number {
    const mask = -1 >>> this.#unusedBits;
    let slot = (Math.imul(prefix, 0x9e3779b1) + Math.imul(symbol, 0x85ebca6b)) >>> this.#unusedBits;
    for (; ; slot = (slot + 1) & mask) {
      const ngram = this.#slots[slot]!;
      if (ngram === ABSENT || (this.#prefixes[ngram] === prefix && this.#symbols[ngram] === symbol)) return slot;
    }
  }
}

let counter = new NgramCounter(1 << 14);

export function countNgrams(length: number, order: number): number {
  return Math.max(0, length - order + 1);
}

/** For orders 1 to `maxOrder`, how many of the hypothesis's n-grams match, each at most as often as one reference has it. */
export function countMatches(hypothesis: number[], references: number[][], maxOrder: number): number[] {
  const mostNgrams = maxOrder * hypothesis.length;
  const starts = references.reduce((sum, { length }) => sum + length, hypothesis.length);
  const needed = Math.max(mostNgrams + ROOT + 1, starts);
  if (counter.capacity < needed) counter = new NgramCounter(2 * needed);
  counter.reset(mostNgrams, starts);
  const matches: number[] = [];
  for (let last = 0; last < maxOrder; last++) {
    counter.offer(hypothesis, last);
    let count = 0;
    for (let index = 0, offset = hypothesis.length; index < references.length; offset += references[index++]!.length) {
      count += counter.match(references[index]!, last, offset, index === 0);
    }
    matches.push(count);
  }
  return matches;
}

/** Gives each new word the next number. */
export function wordNumbers(): (word: string) => number {
  const known = new Map<string, number>();
  return (word) => known.get(word) ?? known.set(word, known.size).size - 1;
}
