import { Merger } from "./merge.ts";
import { canBePiece, FIRST_BYTE_ID, FIRST_LEARNT_ID, RESERVED_PIECES, SPACE_MARK, UNKNOWN_ID } from "./pieces.ts";

export { END_ID, START_ID, UNKNOWN_ID } from "./pieces.ts";

const CACHED_WORDS = 200_000;
/** Longer stretches without a space, as in Tibetan or Chinese, seldom come twice. */
const LONGEST_CACHED_WORD = 32;

/** Byte-pair encoding that changes nothing: `decode(encode(text))` is `text`. */
export class Tokenizer {
  readonly size: number;
  /** The pieces after the reserved ones. An earlier piece is merged first. */
  readonly learnt: readonly string[];
  readonly #spaceId: number;
  readonly #characterIds = new Map<number, number>();
  readonly #surfaces: string[];
  readonly #merger: Merger;
  readonly #cache = new Map<string, number[]>();

  constructor(learnt: readonly string[]) {
    if (!learnt.includes(SPACE_MARK)) throw new Error("A vocabulary needs a piece for the space.");
    this.learnt = learnt;
    this.size = FIRST_LEARNT_ID + learnt.length;
    this.#spaceId = FIRST_LEARNT_ID + learnt.indexOf(SPACE_MARK);
    this.#surfaces = learnt.map((piece) => piece.replaceAll(SPACE_MARK, " "));
    this.#merger = new Merger(learnt);
    learnt.forEach((piece, index) => {
      const point = piece.codePointAt(0)!;
      if (piece !== String.fromCodePoint(point) || !canBePiece(piece)) return;
      this.#characterIds.set(point, FIRST_LEARNT_ID + index);
    });
  }

  /** Adds no start or end mark. A character without a piece is spelt in bytes. */
  encode(text: string): number[] {
    const ids: number[] = [];
    if (text === "") return ids;
    for (let start = 0; start <= text.length; ) {
      const space = text.indexOf(" ", start);
      const end = space < 0 ? text.length : space;
      const wordIds = this.#encodeWord(text.slice(start, end));
      for (let index = 0; index < wordIds.length; index++) ids.push(wordIds[index]!);
      start = end + 1;
    }
    return ids;
  }

  /** BPE-dropout: passes over each merge with probability `rate`. `random` gives numbers from 0 up to 1. */
  encodeWithDropout(text: string, rate: number, random: () => number): number[] {
    if (rate === 0 || text === "") return this.encode(text);
    const skip = () => random() < rate;
    return text.split(" ").flatMap((word) => this.#merger.merge(this.#spell(word), skip));
  }

  /** Takes any ids. Marks and ids out of range give nothing, and bytes that are no UTF-8 give U+FFFD. */
  decode(ids: ArrayLike<number>): string {
    let text = "";
    const bytes: number[] = [];
    for (let index = 0; index < ids.length; index++) {
      const id = ids[index]!;
      if (id < FIRST_LEARNT_ID) {
        if (id >= FIRST_BYTE_ID) bytes.push(id - FIRST_BYTE_ID);
        continue;
      }
      if (bytes.length > 0) text += Buffer.from(bytes.splice(0)).toString();
      text += this.#surfaces[id - FIRST_LEARNT_ID] ?? "";
    }
    if (bytes.length > 0) text += Buffer.from(bytes).toString();
    return text.startsWith(" ") ? text.slice(1) : text;
  }

  piece(id: number): string {
    return RESERVED_PIECES[id] ?? this.learnt[id - FIRST_LEARNT_ID] ?? RESERVED_PIECES[UNKNOWN_ID]!;
  }

  /** The distinct characters of `text` that `extend` would give a piece. */
  missingCharacters(text: string): string[] {
    const missing = new Set<string>();
    for (const character of text) {
      if (!this.#characterIds.has(character.codePointAt(0)!) && canBePiece(character)) missing.add(character);
    }
    return [...missing];
  }

  /** Appends a piece for each new character, in the same order however they are given. Old ids keep their meaning. */
  extend(characters: Iterable<string>): Tokenizer {
    const missing = new Set(Array.from(characters).flatMap((character) => this.missingCharacters(character)));
    return new Tokenizer([...this.learnt, ...[...missing].sort()]);
  }

  #encodeWord(word: string): number[] {
    if (word.length > LONGEST_CACHED_WORD) return this.#merger.merge(this.#spell(word));
    let ids = this.#cache.get(word);
    if (ids === undefined) {
      ids = this.#merger.merge(this.#spell(word));
      if (this.#cache.size === CACHED_WORDS) this.#cache.clear();
      this.#cache.set(word, ids);
    }
    return ids;
  }

  #spell(word: string): number[] {
    const ids = [this.#spaceId];
    for (let index = 0; index < word.length; index++) {
      const point = word.codePointAt(index)!;
      if (point > 0xffff) index++;
      const id = this.#characterIds.get(point);
      if (id !== undefined) ids.push(id);
      else for (const byte of Buffer.from(String.fromCodePoint(point))) ids.push(FIRST_BYTE_ID + byte);
    }
    return ids;
  }
}
