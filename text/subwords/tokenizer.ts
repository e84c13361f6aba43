import { asInsideText } from "../segment/inside.ts";
import { FIRST_BYTE_ID, FIRST_LEARNT_ID, RESERVED_PIECES, SPACE_MARK, UNKNOWN_ID, UNKNOWN_WORD } from "./pieces.ts";
import { WordEncoder, type WordRules } from "./word-encoder.ts";
import { WordIndex } from "./word-index.ts";

export { END_ID, START_ID, UNKNOWN_ID } from "./pieces.ts";

/** When the cache holds this many ids, it starts afresh. */
const CACHED_IDS = 1_000_000;

const emptyCache = () => ({ words: new WordIndex(), ids: [] as number[], starts: [0] });

export interface EncodedWord {
  /** UTF-16 offsets. The space before a word is outside them, but among its ids. */
  start: number;
  end: number;
  ids: number[];
}

/** Byte-pair encoding that changes nothing: `decode(encode(text))` is `text`. Only `wholeWords` and `unigram` lose any. */
export class Tokenizer {
  readonly size: number;
  /** The pieces after the reserved ones. An earlier piece is merged first. */
  readonly learnt: readonly string[];
  /** Those of them that stay whole wherever they stand, and join nothing. */
  readonly tags: readonly string[];
  readonly rules: WordRules;
  readonly #words: WordEncoder;
  readonly #surfaces: string[];
  /** The stretches between spaces met so far. The ids of the nth lie in `ids`, from `starts[n]` up to the next one's. */
  #cache = emptyCache();
  readonly #encoded: number[] = [];

  constructor(
    learnt: readonly string[],
    tags: readonly string[] = [],
    { lexicons, wholeWords, unigram }: WordRules = {},
  ) {
    if (!learnt.includes(SPACE_MARK)) throw new Error("A vocabulary needs a piece for the space.");
    this.learnt = learnt;
    this.tags = tags;
    this.rules = { lexicons, wholeWords, unigram };
    this.size = FIRST_LEARNT_ID + learnt.length;
    this.#words = new WordEncoder(this);
    this.#surfaces = learnt.map((piece) => piece.replaceAll(SPACE_MARK, " "));
  }

  /** Adds no start or end mark. A character without a piece is spelt in bytes. */
  encode(text: string): number[] {
    if (text === "") return [];
    if (this.rules.unigram) return this.#encodeAtOnce(text);
    if (this.#cache.ids.length > CACHED_IDS) this.#cache = emptyCache();
    const { words, ids, starts } = this.#cache;
    // One array of the right size costs the garbage collector less than one that grows.
    const encoded = this.#encoded;
    let length = 0;
    words.open(text);
    for (let word = words.next(); word >= 0; word = words.next()) {
      if (word === starts.length - 1) {
        this.#words.appendStretch(text.slice(words.start, words.end), true, ids);
        starts.push(ids.length);
      }
      for (let at = starts[word]!; at < starts[word + 1]!; at++) encoded[length++] = ids[at]!;
    }
    return encoded.slice(0, length);
  }

  /** The ids of `encode`, word by word. Without a segmenter, a word is a stretch between spaces. */
  encodeWords(text: string): EncodedWord[] {
    const encoded: EncodedWord[] = [];
    let end = 0;
    for (const stretch of text === "" ? [] : text.split(" ")) {
      this.#words.wordsOf(stretch).forEach((word, place) => {
        const start = end;
        end += word.length;
        encoded.push({ start, end, ids: this.#words.idsOf(word, place === 0).slice() });
      });
      end++;
    }
    return encoded;
  }

  /** The pieces that a word or phrase has in the middle of running text in its own script. */
  encodeInside(text: string): number[] {
    const ids: number[] = [];
    for (const [place, stretch] of asInsideText(text).split(" ").entries())
      this.#words.appendStretch(stretch, place > 0, ids);
    return ids;
  }

  /** BPE-dropout: passes over each merge with probability `rate`. `random` gives numbers from 0 up to 1. */
  encodeWithDropout(text: string, rate: number, random: () => number): number[] {
    if (rate === 0 || text === "") return this.encode(text);
    const skip = () => random() < rate;
    if (this.rules.unigram) return this.#encodeAtOnce(text, skip);
    const ids: number[] = [];
    for (const stretch of text.split(" ")) this.#words.appendStretch(stretch, true, ids, skip);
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
        else if (id === UNKNOWN_ID && this.rules.wholeWords) text += ` ${UNKNOWN_WORD}`;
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

  /** The text that its pieces spell. */
  normalize(text: string): string {
    return this.#words.speller.normalize?.(text) ?? text;
  }

  outsideTags(text: string): string[] {
    return this.#words.splitAtTags(text).filter((_, place) => place % 2 === 0);
  }

  /** The distinct characters of `text` that `extend` would give a piece. */
  missingCharacters(text: string): string[] {
    return [...new Set(text)].filter((character) => this.#words.speller.lacks(character));
  }

  /**
   * Appends a piece for each new character and tag, in the same order however they are given.
   * Old ids keep their meaning.
   */
  extend(characters: Iterable<string>, tags: readonly string[] = []): Tokenizer {
    const missing = Array.from(characters).flatMap((character) => this.missingCharacters(character));
    const sortedTags = tags.toSorted();
    const learnt = new Set([...this.learnt, ...missing.sort(), ...sortedTags]);
    return new Tokenizer([...learnt], [...new Set([...this.tags, ...sortedTags])], this.rules);
  }

  /** Which of two equally good cuts SentencePiece takes depends on the words before, so none can be cached. */
  #encodeAtOnce(text: string, skip?: () => boolean): number[] {
    const ids: number[] = [];
    this.#words.appendStretch(text, true, ids, skip);
    return ids;
  }
}
