// Rows that share a sentence, directly or through others, form a group. A split that moves whole groups drops nothing.
import { hash } from "node:crypto";
import { mapRows, textColumns } from "../corpus.ts";
import { Fingerprints, findRepeats } from "../fingerprint.ts";
import { foldToUnits, formsOf } from "../held-out/fold.ts";
import { loadNumbers, saveNumbers } from "../notes.ts";

/** A larger group, such as every "Thank you", would crowd a dev or test set. */
const largeGroup = 10;

/** 32 bits that the seed and the text decide. */
export function rankOf(seed: number, text: string): number {
  return Number.parseInt(hash("sha1", `${seed}:${text}`).slice(8, 16), 16);
}

/** Saves a part's sentences, a rank for each row, and which rows came in a corpus that is not to be drawn `from`. */
export async function surveyPart(part: string, seed: number, from: string[] | undefined, folder: string) {
  const sentences = new Fingerprints();
  const barred: number[] = [];
  const ranks = await mapRows(part, from ? [...textColumns, "corpus"] : textColumns, (row, index) => {
    for (const form of formsOf(row)) {
      const sentence = foldToUnits(form);
      if (sentence.length > 0) sentences.add(index, sentence);
    }
    if (from && !from.includes(row.corpus!)) barred.push(index);
    return rankOf(seed, `${row.originalSource.length}:${row.originalSource}${row.originalTarget}`);
  });
  sentences.save(folder, ranks.length);
  saveNumbers(folder, "ranks", new Uint32Array(ranks));
  saveNumbers(folder, "barred", new Uint32Array(barred));
}

const bands = 2 ** 16;

/** The rows that may be drawn, with small groups in a seeded order and then the rows of large ones. */
export class ShuffledGroups {
  /** For each row, the position of its group's first row. */
  readonly groupOf: Uint32Array;
  readonly size: number;
  readonly #ranks: Uint32Array;
  readonly #barred: Uint8Array;

  /** `surveys` has the folder that `surveyPart` filled for each part. */
  constructor(surveys: readonly string[], total: number) {
    const ranks = new Uint32Array(total);
    this.#barred = new Uint8Array(total);
    this.size = total;
    let first = 0;
    for (const folder of surveys) {
      const [own, barred] = [loadNumbers(folder, "ranks"), loadNumbers(folder, "barred")];
      ranks.set(own, first);
      for (const row of barred) this.#barred[first + row] = 1;
      this.size -= barred.length;
      first += own.length;
    }
    const groupOf = new Uint32Array(total);
    for (let position = 0; position < total; position++) groupOf[position] = position;
    findRepeats(surveys, (_part, _row, position, earliest) => unite(groupOf, position, earliest));
    for (let position = 0; position < total; position++) groupOf[position] = rootOf(groupOf, position);
    rankByGroup(groupOf, ranks);
    this.groupOf = groupOf;
    this.#ranks = ranks;
  }

  /** The positions of the first rows. Only the lowest bands of ranks are sorted. */
  first(count: number): number[] {
    const [ranks, barred] = [this.#ranks, this.#barred];
    const sizes = new Uint32Array(bands);
    for (let position = 0; position < ranks.length; position++)
      if (!barred[position]) sizes[ranks[position]! >>> 16]!++;
    let end = 0;
    for (let rows = 0; end < bands && rows < count; end++) rows += sizes[end]!;
    const positions: number[] = [];
    for (let position = 0; position < ranks.length; position++) {
      if (ranks[position]! >>> 16 < end && !barred[position]) positions.push(position);
    }
    return positions.sort((a, b) => ranks[a]! - ranks[b]! || a - b).slice(0, count);
  }
}

function rootOf(parents: Uint32Array, position: number): number {
  let current = position;
  while (parents[current] !== current) {
    parents[current] = parents[parents[current]!]!;
    current = parents[current]!;
  }
  return current;
}

function unite(parents: Uint32Array, a: number, b: number): void {
  const first = rootOf(parents, a);
  const second = rootOf(parents, b);
  parents[Math.max(first, second)] = Math.min(first, second);
}

function rankByGroup(groupOf: Uint32Array, ranks: Uint32Array): void {
  const sizes = new Uint8ClampedArray(groupOf.length);
  // A wrapping sum is as random as one rank, whatever the group's size and the order of its rows.
  const groupRanks = new Uint32Array(groupOf.length);
  for (let position = 0; position < groupOf.length; position++) {
    sizes[groupOf[position]!]!++;
    groupRanks[groupOf[position]!]! += ranks[position]!;
  }
  for (let position = 0; position < groupOf.length; position++) {
    const group = groupOf[position]!;
    ranks[position] = sizes[group]! > largeGroup ? 2 ** 31 + (ranks[position]! >>> 1) : groupRanks[group]! >>> 1;
  }
}
