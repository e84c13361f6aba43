import { Heap } from "./heap.ts";

const NO_PIECE = 0x3fffffff;
/** Up to here, searching all pairs for the best is quicker than keeping a heap. */
const LONGEST_SEARCHED = 24;
const SLOT = 3;

/** Joins neighbouring pieces as SentencePiece does: the pair that spells the earliest piece first, from the left. */
export class Merger {
  /** A hash table of left, right and joined ids. No piece that joins has the id 0, so that marks a free slot. */
  readonly #joins: Int32Array;
  readonly #shift: number;
  readonly #candidates = new Heap();
  readonly #joinedAt: number[] = [];
  readonly #next: number[] = [];
  readonly #previous: number[] = [];

  constructor(ids: ReadonlyMap<string, number>) {
    const joins: [left: number, right: number, joined: number][] = [];
    for (const [piece, id] of ids) {
      for (let cut = 1; cut < piece.length; cut++) {
        const left = ids.get(piece.slice(0, cut));
        const right = ids.get(piece.slice(cut));
        if (left !== undefined && right !== undefined) joins.push([left, right, id]);
      }
    }
    this.#shift = Math.clz32(4 * joins.length + 2);
    this.#joins = new Int32Array(SLOT * 2 ** (32 - this.#shift));
    for (const join of joins) this.#joins.set(join, this.#slotOf(join[0], join[1]));
  }

  /** Merges the first `length` ids in place, and returns how many are left. A join is passed over if `skip` says so. */
  merge(ids: Int32Array, length: number, skip?: (joined: number) => boolean): number {
    const next = this.#next;
    const previous = this.#previous;
    const joinedAt = this.#joinedAt;
    const heap = length > LONGEST_SEARCHED ? this.#candidates : undefined;
    for (let position = 0; position < length; position++) {
      next[position] = position + 1;
      previous[position] = position - 1;
      this.#offer(ids, length, position, heap);
    }
    for (;;) {
      const position = heap ? this.#popBest(heap) : this.#findBest(length);
      if (position < 0) break;
      const joined = joinedAt[position]!;
      joinedAt[position] = NO_PIECE;
      if (skip?.(joined)) continue;
      const right = next[position]!;
      const after = next[right]!;
      ids[position] = joined;
      joinedAt[right] = NO_PIECE;
      next[position] = after;
      if (after < length) previous[after] = position;
      if (position > 0) this.#offer(ids, length, previous[position]!, heap);
      this.#offer(ids, length, position, heap);
    }
    let kept = 0;
    for (let position = 0; position < length; position = next[position]!) ids[kept++] = ids[position]!;
    return kept;
  }

  #findBest(length: number): number {
    const joinedAt = this.#joinedAt;
    let best = -1;
    let earliest = NO_PIECE;
    for (let position = 0; position < length; position++) {
      if (joinedAt[position]! >= earliest) continue;
      earliest = joinedAt[position]!;
      best = position;
    }
    return best;
  }

  #popBest(heap: Heap): number {
    while (heap.size > 0) {
      const joined = heap.firstPriority;
      const position = heap.pop();
      if (this.#joinedAt[position] === joined) return position;
    }
    return -1;
  }

  #offer(ids: Int32Array, length: number, position: number, heap: Heap | undefined): void {
    const right = this.#next[position]!;
    const joined = right < length ? this.#joins[this.#slotOf(ids[position]!, ids[right]!) + 2]! : 0;
    this.#joinedAt[position] = joined || NO_PIECE;
    if (joined !== 0) heap?.push(joined, position);
  }

  /** Where the pair is, or would go. */
  #slotOf(left: number, right: number): number {
    const joins = this.#joins;
    let slot = SLOT * (Math.imul(Math.imul(left, 0x85ebca6b) ^ right, 0x9e3779b1) >>> this.#shift);
    while (joins[slot] !== 0 && (joins[slot] !== left || joins[slot + 1] !== right)) {
      slot = slot + SLOT === joins.length ? 0 : slot + SLOT;
    }
    return slot;
  }
}
