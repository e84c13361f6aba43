// Cuts a stretch between spaces into its words, and gives each its ids.
import { type Lexicons, type Segment, segmenterOf } from "../segment/segmenter.ts";
import { FIRST_LEARNT_ID } from "./pieces.ts";
import { type SkipMerge, type Speller, SubwordSpeller, WholeWordSpeller } from "./spellers.ts";
import { tagSplitter } from "./tags.ts";
import { type Unigram, UnigramSpeller } from "./unigram.ts";

/** What a tokenizer takes for a word, and what it does with one. */
export interface WordRules {
  /** The segmenter's words. No piece spans two. */
  lexicons?: Lexicons;
  /** Each word is one piece, or the unknown mark. */
  wholeWords?: true;
  /** Pieces are chosen by their scores, and not merged. */
  unigram?: Unigram;
}

/** When the cache holds this many words, it starts afresh. */
const CACHED_WORDS = 200_000;
/** A longer word, which is a whole sentence in a script without spaces, will hardly come again. */
const LONGEST_CACHED = 48;

export class WordEncoder {
  readonly speller: Speller;
  readonly splitAtTags: (text: string) => string[];
  readonly #ids: ReadonlyMap<string, number>;
  readonly #segment?: Segment;
  /** By a word, with the space before it if it has one. */
  readonly #cache = new Map<string, number[]>();

  constructor({ learnt, tags, rules }: { learnt: readonly string[]; tags: readonly string[]; rules: WordRules }) {
    this.#ids = new Map(learnt.map((piece, index) => [piece, FIRST_LEARNT_ID + index]));
    if (rules.unigram) this.speller = new UnigramSpeller(this.#ids, rules.unigram);
    else this.speller = rules.wholeWords ? new WholeWordSpeller(this.#ids) : new SubwordSpeller(this.#ids);
    this.splitAtTags = tagSplitter(tags);
    this.#segment = rules.lexicons && segmenterOf(rules.lexicons);
  }

  /** Never none, so that even an empty stretch has a word to carry its space. */
  wordsOf(stretch: string): string[] {
    if (!this.#segment || stretch === "") return [stretch];
    const parts = this.splitAtTags(stretch);
    if (parts.length === 1) return this.#segment(stretch);
    return parts.flatMap((part, place) => (place % 2 === 1 ? part : this.#segment!(part)));
  }

  appendStretch(stretch: string, afterSpace: boolean, ids: number[], skip?: SkipMerge): void {
    if (!this.#segment) {
      this.#appendWord(stretch, afterSpace, ids, skip);
      return;
    }
    this.wordsOf(stretch).forEach((word, place) => {
      if (skip) this.#appendWord(word, afterSpace && place === 0, ids, skip);
      else for (const id of this.idsOf(word, afterSpace && place === 0)) ids.push(id);
    });
  }

  idsOf(word: string, afterSpace: boolean): readonly number[] {
    const key = afterSpace ? ` ${word}` : word;
    const cached = this.#cache.get(key);
    if (cached) return cached;
    const ids: number[] = [];
    this.#appendWord(word, afterSpace, ids);
    if (this.#cache.size >= CACHED_WORDS) this.#cache.clear();
    if (word.length <= LONGEST_CACHED) this.#cache.set(key, ids);
    return ids;
  }

  #appendWord(word: string, afterSpace: boolean, ids: number[], skip?: SkipMerge): void {
    const parts = this.splitAtTags(word);
    for (let place = 0; place < parts.length; place++) {
      if (place % 2 === 1) ids.push(this.#ids.get(parts[place]!)!);
      else this.speller.append(parts[place]!, afterSpace && place === 0, ids, skip);
    }
  }
}
