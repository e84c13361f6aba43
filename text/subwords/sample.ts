import { countWords, type WordCounts } from "./words.ts";

export interface Pair {
  source: string;
  target: string;
}

const lengthOf = ({ source, target }: Pair) => source.length + target.length + 2;

/** The share of a full sample that stays when it is thinned. */
const THINNING = 0.8;

/** Reads a corpus of any size in bounded memory: it keeps every character, and an even sample of the pairs. */
export class CorpusSample {
  readonly #seen = { source: new Uint8Array(0x110000), target: new Uint8Array(0x110000) };
  readonly #maxLength: number;
  #kept: { pair: Pair; lot: number }[] = [];
  #length = 0;
  #highestLot = Number.POSITIVE_INFINITY;

  /** `maxLength` bounds the sample's text, in UTF-16 units. */
  constructor(maxLength: number) {
    this.#maxLength = maxLength;
  }

  get size(): number {
    return this.#kept.length;
  }

  /** `lot` is a random number. The pairs with the lowest are kept. */
  add(pair: Pair, lot: number): void {
    markCharacters(pair.source, this.#seen.source);
    markCharacters(pair.target, this.#seen.target);
    if (lot > this.#highestLot) return;
    this.#kept.push({ pair, lot });
    this.#length += lengthOf(pair);
    while (this.#length > this.#maxLength && this.size > 1) this.#thin();
  }

  texts(sides: readonly (keyof Pair)[]): string[] {
    return sides.flatMap((side) => this.#kept.map(({ pair }) => pair[side]));
  }

  words(sides: readonly (keyof Pair)[]): WordCounts {
    return countWords(this.texts(sides));
  }

  *characters(sides: readonly (keyof Pair)[]): Generator<string> {
    for (const seen of sides.map((side) => this.#seen[side])) {
      for (let point = seen.indexOf(1); point >= 0; point = seen.indexOf(1, point + 1)) {
        yield String.fromCodePoint(point);
      }
    }
  }

  #thin(): void {
    this.#kept = this.#kept.sort((a, b) => a.lot - b.lot).slice(0, Math.floor(THINNING * this.size));
    this.#highestLot = this.#kept.at(-1)!.lot;
    this.#length = this.#kept.reduce((sum, { pair }) => sum + lengthOf(pair), 0);
  }
}

function markCharacters(text: string, seen: Uint8Array): void {
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index)!;
    if (point > 0xffff) index++;
    seen[point] = 1;
  }
}
