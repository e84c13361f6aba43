// N-grams are matched without building strings: an n-gram's number follows from its prefix's number and last symbol.

const ABSENT = -1;

/** Numbers pairs of integers from 0 up. An open hash table, reused because a Map for each segment is far slower. */
class PairNumbers {
  #slots = new Int32Array(0); // prefix, symbol, number
  #mask = 0;
  size = 0;

  reset(mostPairs: number): void {
    const capacity = 2 ** (33 - Math.clz32(mostPairs));
    if (this.#slots.length < 3 * capacity) this.#slots = new Int32Array(3 * capacity);
    this.#slots.fill(ABSENT, 0, 3 * capacity);
    this.#mask = capacity - 1;
    this.size = 0;
  }

  add(prefix: number, symbol: number): number {
    const slot = this.#slotOf(prefix, symbol);
    if (this.#slots[slot] === ABSENT) {
      this.#slots[slot] = prefix;
      this.#slots[slot + 1] = symbol;
      this.#slots[slot + 2] = this.size++;
    }
    return this.#slots[slot + 2]!;
  }

  find(prefix: number, symbol: number): number {
    return this.#slots[this.#slotOf(prefix, symbol) + 2]!;
  }

  #slotOf(prefix: number, symbol: number): number {
    const slots = this.#slots;
    const hash = Math.imul(prefix, 0x9e3779b1) ^ Math.imul(symbol, 0x85ebca6b);
    for (let index = hash ^ (hash >>> 15); ; index++) {
      const slot = 3 * (index & this.#mask);
      if (slots[slot] === ABSENT || (slots[slot] === prefix && slots[slot + 1] === symbol)) return slot;
    }
  }
}

const numbers = new PairNumbers();

const zeros = (length: number): number[] => new Array(length).fill(0);

export function countNgrams(length: number, order: number): number {
  return Math.max(0, length - order + 1);
}

/** For orders 1 to `maxOrder`, how many of the hypothesis's n-grams match, each at most as often as one reference has it. */
export function countMatches(hypothesis: number[], references: number[][], maxOrder: number): number[] {
  const matches = zeros(maxOrder);
  const hypothesisNgrams = zeros(hypothesis.length);
  const referenceNgrams = references.map(({ length }) => zeros(length));
  const offered = zeros(hypothesis.length);
  const matched = zeros(hypothesis.length);
  const seen = zeros(hypothesis.length);
  for (let last = 0; last < maxOrder; last++) {
    numbers.reset(hypothesis.length);
    offered.fill(0);
    matched.fill(0);
    for (let start = 0; start + last < hypothesis.length; start++) {
      const ngram = numbers.add(hypothesisNgrams[start]!, hypothesis[start + last]!);
      hypothesisNgrams[start] = ngram;
      offered[ngram]!++;
    }
    references.forEach((reference, index) => {
      const ngrams = referenceNgrams[index]!;
      seen.fill(0);
      for (let start = 0; start + last < reference.length; start++) {
        if (ngrams[start] === ABSENT) continue;
        const ngram = numbers.find(ngrams[start]!, reference[start + last]!);
        ngrams[start] = ngram;
        if (ngram === ABSENT || ++seen[ngram]! <= matched[ngram]! || matched[ngram] === offered[ngram]) continue;
        matched[ngram]!++;
        matches[last]!++;
      }
    });
  }
  return matches;
}

/** Gives each new word the next number. */
export function wordNumbers(): (word: string) => number {
  const known = new Map<string, number>();
  return (word) => known.get(word) ?? known.set(word, known.size).size - 1;
}
