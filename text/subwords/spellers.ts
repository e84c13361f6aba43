// How a word becomes ids: merged from its letters, or looked up whole. unigram.ts has a third way.
import { Merger } from "./merge.ts";
import { canBePiece, FIRST_BYTE_ID, SPACE_MARK, UNKNOWN_ID } from "./pieces.ts";
import { wholeWordsOf } from "./words.ts";

/** Asked before each merge, with the id that it would make. */
export type SkipMerge = (joined: number) => boolean;

export interface Speller {
  /** `text` holds no space and no tag. */
  append(text: string, afterSpace: boolean, ids: number[], skip?: SkipMerge): void;
  /** Whether a piece for this character would be of use. */
  lacks(character: string): boolean;
  /** The text as it is spelt, if that differs. */
  normalize?(text: string): string;
}

export class SubwordSpeller implements Speller {
  readonly #ids: ReadonlyMap<string, number>;
  readonly #spaceId: number;
  /** By code point; 0 if it has no piece. */
  readonly #characterIds = new Int32Array(0x110000);
  /** Made on first use, as decoding and saving need none. */
  #merger?: Merger;
  #spelling = new Int32Array(256);

  constructor(ids: ReadonlyMap<string, number>) {
    this.#ids = ids;
    this.#spaceId = ids.get(SPACE_MARK)!;
    for (const [piece, id] of ids) {
      const point = piece.codePointAt(0)!;
      if (piece === String.fromCodePoint(point) && canBePiece(piece)) this.#characterIds[point] = id;
    }
  }

  append(text: string, afterSpace: boolean, ids: number[], skip?: SkipMerge): void {
    this.#merger ??= new Merger(this.#ids);
    const spelt = this.#spell(text, afterSpace);
    const merged = this.#merger.merge(this.#spelling, spelt, skip);
    for (let index = 0; index < merged; index++) ids.push(this.#spelling[index]!);
  }

  lacks(character: string): boolean {
    return !this.#characterIds[character.codePointAt(0)!] && canBePiece(character);
  }

  /** Returns the length of the spelling. */
  #spell(text: string, afterSpace: boolean): number {
    // A UTF-16 unit takes at most three bytes.
    if (this.#spelling.length <= 3 * text.length) this.#spelling = new Int32Array(6 * text.length);
    const spelling = this.#spelling;
    let length = 0;
    if (afterSpace) spelling[length++] = this.#spaceId;
    for (let index = 0; index < text.length; index++) {
      const point = text.codePointAt(index)!;
      if (point > 0xffff) index++;
      const id = this.#characterIds[point]!;
      if (id !== 0) spelling[length++] = id;
      else for (const byte of Buffer.from(String.fromCodePoint(point))) spelling[length++] = FIRST_BYTE_ID + byte;
    }
    return length;
  }
}

export class WholeWordSpeller implements Speller {
  readonly #ids: ReadonlyMap<string, number>;

  constructor(ids: ReadonlyMap<string, number>) {
    this.#ids = ids;
  }

  append(text: string, afterSpace: boolean, ids: number[]): void {
    const spaceId = this.#ids.get(SPACE_MARK)!;
    if (text === "" && afterSpace) ids.push(spaceId);
    wholeWordsOf(text).forEach((word, place) => {
      const [spaced, bare] = canBePiece(word) ? [this.#ids.get(SPACE_MARK + word), this.#ids.get(word)] : [];
      // A word that is known only with other spacing is still better than an unknown one.
      if (place > 0 || !afterSpace) ids.push(bare ?? spaced ?? UNKNOWN_ID);
      else if (spaced === undefined && bare !== undefined) ids.push(spaceId, bare);
      else ids.push(spaced ?? UNKNOWN_ID);
    });
  }

  lacks(): boolean {
    return false;
  }
}
