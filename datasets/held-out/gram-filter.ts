// A rolling hash over runs of letters, to skip quickly past text that cannot match.
import { Units } from "../../text/units.ts";

const multiplier = 0x01000193;

/** Knows, with a few false alarms and no misses, whether a text is one of the given ones. */
export class GramFilter {
  /** A Bloom filter with all of a text's bits in one word, so that it is small and a look-up reads memory once. */
  readonly #words: Int32Array;
  readonly #shift: number;
  readonly #gramLength: number;
  readonly #leavingWeight: number;

  /** Of a longer text, only the first `gramLength` letters count. */
  constructor(texts: readonly string[], gramLength: number) {
    this.#gramLength = gramLength;
    this.#leavingWeight = Number(BigInt.asIntN(32, BigInt(multiplier) ** BigInt(gramLength)));
    const bits = Math.ceil(Math.log2(texts.length + 1)) + 2;
    this.#words = new Int32Array(2 ** bits);
    this.#shift = 32 - bits;
    const units = new Units();
    for (const text of texts) {
      const { values, length } = units.set(text.slice(0, gramLength));
      const hash = hashOf(values, length);
      this.#words[wordOf(hash, this.#shift)]! |= bitsOf(hash);
    }
  }

  mayHave({ values, length }: Units): boolean {
    return isMarked(this.#words, this.#shift, hashOf(values, length));
  }

  /** The positions in a text, up to `last`, at which one of the given grams may start, if there are any. */
  hits({ values }: Units, last: number): number[] | undefined {
    const words = this.#words;
    const shift = this.#shift;
    const gramLength = this.#gramLength;
    const leavingWeight = this.#leavingWeight;
    let hits: number[] | undefined;
    for (let start = 0, hash = hashOf(values, gramLength); ; start++) {
      if (isMarked(words, shift, hash)) {
        hits ??= [];
        hits.push(start);
      }
      if (start === last) return hits;
      hash = (Math.imul(hash, multiplier) + values[start + gramLength]! - Math.imul(values[start]!, leavingWeight)) | 0;
    }
  }
}

const wordOf = (hash: number, shift: number) => Math.imul(hash, 0x9e3779b1) >>> shift;

function bitsOf(hash: number): number {
  const mixed = Math.imul(hash, 0x85ebca6b);
  return (1 << (mixed >>> 27)) | (1 << (mixed >>> 22)) | (1 << (mixed >>> 17));
}

function isMarked(words: Int32Array, shift: number, hash: number): boolean {
  const bits = bitsOf(hash);
  return (words[wordOf(hash, shift)]! & bits) === bits;
}

function hashOf(values: Uint16Array, length: number): number {
  let hash = 0;
  for (let index = 0; index < length; index++) hash = (Math.imul(hash, multiplier) + values[index]!) | 0;
  return hash;
}
