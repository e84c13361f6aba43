import { Merger } from "./merge.ts";
import { canBePiece, FIRST_BYTE_ID, FIRST_LEARNT_ID, RESERVED_PIECES, SPACE_MARK, UNKNOWN_ID } from "./pieces.ts";
import { tagSplitter } from "./tags.ts";
import { WordIndex } from "./word-index.ts";

export { END_ID, START_ID, UNKNOWN_ID } from "./pieces.ts";

/** When the cache holds this many ids, it starts afresh. */
const CACHED_IDS = 1_000_000;

const emptyCache = () => ({ words: new WordIndex(), ids: [] as number[], starts: [0] });

/** Byte-pair encoding that changes nothing: `decode(encode(text))` is `text`. */
export class Tokenizer {
  readonly size: number;
  /** The pieces after the reserved ones. An earlier piece is merged first. */
  readonly learnt: readonly string[];
  /** Those of them that stay whole wherever they stand, and join nothing. */
  readonly tags: readonly string[];
  readonly #ids: ReadonlyMap<string, number>;
  readonly #spaceId: number;
  /** By code point; 0 if it has no piece. */
  readonly #characterIds = new Int32Array(0x110000);
  readonly #surfaces: string[];
  readonly #splitAtTags: (text: string) => string[];
  /** Made on first use, as decoding and saving need none. */
  #merger?: Merger;
  /** The words met so far. The ids of the nth lie in `ids`, from `starts[n]` up to the next word's. */
  #cache = emptyCache();
  readonly #encoded: number[] = [];
  #spelling = new Int32Array(256);

  constructor(learnt: readonly string[], tags: readonly string[] = []) {
    if (!learnt.includes(SPACE_MARK)) throw new Error("A vocabulary needs a piece for the space.");
    this.learnt = learnt;
    this.tags = tags;
    this.size = FIRST_LEARNT_ID + learnt.length;
    this.#ids = new Map(learnt.map((piece, index) => [piece, FIRST_LEARNT_ID + index]));
    this.#spaceId = this.#ids.get(SPACE_MARK)!;
    this.#surfaces = learnt.map((piece) => piece.replaceAll(SPACE_MARK, " "));
    this.#splitAtTags = tagSplitter(tags);
    for (const [piece, id] of this.#ids) {
      const point = piece.codePointAt(0)!;
      if (piece === String.fromCodePoint(point) && canBePiece(piece)) this.#characterIds[point] = id;
    }
  }

  /** Adds no start or end mark. A character without a piece is spelt in bytes. */
  encode(text: string): number[] {
    if (text === "") return [];
    if (this.#cache.ids.length > CACHED_IDS) this.#cache = emptyCache();
    const { words, ids, starts } = this.#cache;
    // One array of the right size costs the garbage collector less than one that grows.
    const encoded = this.#encoded;
    let length = 0;
    words.open(text);
    for (let word = words.next(); word >= 0; word = words.next()) {
      if (word === starts.length - 1) {
        this.#appendWord(text.slice(words.start, words.end), ids);
        starts.push(ids.length);
      }
      for (let at = starts[word]!; at < starts[word + 1]!; at++) encoded[length++] = ids[at]!;
    }
    return encoded.slice(0, length);
  }

  /** BPE-dropout: passes over each merge with probability `rate`. `random` gives numbers from 0 up to 1. */
  encodeWithDropout(text: string, rate: number, random: () => number): number[] {
    if (rate === 0 || text === "") return this.encode(text);
    const ids: number[] = [];
    const skip = () => random() < rate;
    for (const word of text.split(" ")) this.#appendWord(word, ids, skip);
    return ids;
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

  outsideTags(text: string): string[] {
    return this.#splitAtTags(text).filter((_, place) => place % 2 === 0);
  }

  /** The distinct characters of `text` that `extend` would give a piece. */
  missingCharacters(text: string): string[] {
    return [...new Set(text)].filter(
      (character) => !this.#characterIds[character.codePointAt(0)!] && canBePiece(character),
    );
  }

  /**
   * Appends a piece for each new character and tag, in the same order however they are given.
   * Old ids keep their meaning.
   */
  extend(characters: Iterable<string>, tags: readonly string[] = []): Tokenizer {
    const missing = Array.from(characters).flatMap((character) => this.missingCharacters(character));
    const sortedTags = tags.toSorted();
    const learnt = new Set([...this.learnt, ...missing.sort(), ...sortedTags]);
    return new Tokenizer([...learnt], [...new Set([...this.tags, ...sortedTags])]);
  }

  #appendWord(word: string, ids: number[], skip?: () => boolean): void {
    this.#merger ??= new Merger(this.#ids);
    const parts = this.#splitAtTags(word);
    for (let place = 0; place < parts.length; place++) {
      if (place % 2 === 1) ids.push(this.#ids.get(parts[place]!)!);
      else {
        const spelt = this.#spell(parts[place]!, place === 0);
        const merged = this.#merger.merge(this.#spelling, spelt, skip);
        for (let index = 0; index < merged; index++) ids.push(this.#spelling[index]!);
      }
    }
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
