/** Longer stretches without a space, as in Tibetan or Chinese, seldom come twice. */
const LONGEST_WORD = 32;
const SLOT_BITS = 18;
const POOL_SIZE = 2 ** 21;

export const FIRST_HASH = 0x811c9dc5 | 0;

export const hashWith = (hash: number, unit: number) => Math.imul(hash ^ unit, 0x01000193);

/** The ids of recent words, found without cutting the word out of its text. A word evicts any other with its slot. */
export class WordCache {
  /** Where in the pool each entry starts; 0 if there is none. */
  readonly #slots = new Int32Array(2 ** SLOT_BITS);
  /** Entries end to end: the word's length, its units, the number of its ids, and those. */
  readonly #pool = new Int32Array(POOL_SIZE);
  #used = 1;

  /** Appends the word's ids to `ids`, if it is known. */
  recall(text: string, start: number, end: number, hash: number, ids: number[]): boolean {
    const pool = this.#pool;
    let at = this.#slots[slotOf(hash)]!;
    if (at === 0 || pool[at++] !== end - start) return false;
    for (let index = start; index < end; index++) if (pool[at++] !== text.charCodeAt(index)) return false;
    for (let left = pool[at++]!; left > 0; left--) ids.push(pool[at++]!);
    return true;
  }

  /** The word's ids are those from `firstId` on. */
  remember(text: string, start: number, end: number, hash: number, ids: number[], firstId: number): void {
    if (end - start > LONGEST_WORD) return;
    const pool = this.#pool;
    if (this.#used + 2 + (end - start) + (ids.length - firstId) > POOL_SIZE) {
      this.#slots.fill(0);
      this.#used = 1;
    }
    let at = this.#used;
    this.#slots[slotOf(hash)] = at;
    pool[at++] = end - start;
    for (let index = start; index < end; index++) pool[at++] = text.charCodeAt(index);
    pool[at++] = ids.length - firstId;
    for (let index = firstId; index < ids.length; index++) pool[at++] = ids[index]!;
    this.#used = at;
  }
}

const slotOf = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
