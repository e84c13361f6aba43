// A rolling hash over runs of letters, to skip quickly past text that cannot match.

export const gramLength = 15;

const multiplier = 0x01000193;
const leavingWeight = Number(BigInt.asIntN(32, BigInt(multiplier) ** BigInt(gramLength)));

/** Knows, with a few false alarms and no misses, whether a gram starts one of the given texts. */
export class GramFilter {
  readonly #marked: Uint8Array;
  readonly #shift: number;

  constructor(texts: readonly { text: string }[]) {
    const bits = Math.min(28, Math.ceil(Math.log2(texts.length + 1)) + 10);
    this.#marked = new Uint8Array(2 ** (bits - 3));
    this.#shift = 32 - bits;
    for (const { text } of texts) {
      const slot = this.#slot(hashOfFirstGram(text));
      this.#marked[slot >>> 3]! |= 1 << (slot & 7);
    }
  }

  /** The positions in `text`, up to `last`, at which such a gram may start. */
  hits(text: string, last: number): number[] {
    const hits: number[] = [];
    for (let start = 0, hash = hashOfFirstGram(text); ; start++) {
      const slot = this.#slot(hash);
      if (this.#marked[slot >>> 3]! & (1 << (slot & 7))) hits.push(start);
      if (start === last) return hits;
      const leaving = Math.imul(text.charCodeAt(start), leavingWeight);
      hash = (Math.imul(hash, multiplier) + text.charCodeAt(start + gramLength) - leaving) | 0;
    }
  }

  #slot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> this.#shift;
  }
}

function hashOfFirstGram(text: string): number {
  let hash = 0;
  for (let index = 0; index < gramLength; index++) hash = (Math.imul(hash, multiplier) + text.charCodeAt(index)) | 0;
  return hash;
}
