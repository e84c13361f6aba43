import { Heap } from "./heap.ts";
import { FIRST_LEARNT_ID } from "./pieces.ts";

const ABSORBED = -1;

/** Joins neighbouring pieces as SentencePiece does: the pair that spells the earliest piece first, from the left. */
export class Merger {
  readonly #size: number;
  readonly #joined = new Map<number, number>();
  readonly #candidates = new Heap();
  readonly #next: number[] = [];
  readonly #previous: number[] = [];

  constructor(learnt: readonly string[]) {
    this.#size = FIRST_LEARNT_ID + learnt.length;
    const ids = new Map(learnt.map((piece, index) => [piece, FIRST_LEARNT_ID + index]));
    for (const [piece, id] of ids) {
      for (let cut = 1; cut < piece.length; cut++) {
        const left = ids.get(piece.slice(0, cut));
        const right = ids.get(piece.slice(cut));
        if (left !== undefined && right !== undefined) this.#joined.set(left * this.#size + right, id);
      }
    }
  }

  /** Overwrites `ids`. A join is passed over if `skip` says so. */
  merge(ids: number[], skip?: () => boolean): number[] {
    const next = this.#next;
    const previous = this.#previous;
    for (let position = 0; position < ids.length; position++) {
      next[position] = position + 1;
      previous[position] = position - 1;
      this.#offer(ids, position);
    }
    while (this.#candidates.size > 0) {
      const joined = this.#candidates.firstPriority;
      const position = this.#candidates.pop();
      if (this.#joinedAt(ids, position) !== joined || skip?.()) continue;
      const right = next[position]!;
      ids[position] = joined;
      ids[right] = ABSORBED;
      next[position] = next[right]!;
      if (next[position]! < ids.length) previous[next[position]!] = position;
      if (position > 0) this.#offer(ids, previous[position]!);
      this.#offer(ids, position);
    }
    return ids.filter((id) => id !== ABSORBED);
  }

  #joinedAt(ids: number[], position: number): number | undefined {
    const right = this.#next[position]!;
    if (right === ids.length || ids[position] === ABSORBED) return undefined;
    return this.#joined.get(ids[position]! * this.#size + ids[right]!);
  }

  #offer(ids: number[], position: number): void {
    const joined = this.#joinedAt(ids, position);
    if (joined !== undefined) this.#candidates.push(joined, position);
  }
}
