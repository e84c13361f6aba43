// Words, for aligning and counting. Han and kana have no spaces, so each of their characters stands alone.
import { lettersBut } from "./patterns.ts";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`;
const LETTERS = lettersBut(UNSPACED);
const WORD = new RegExp(String.raw`${LETTERS}(?:(?:['’-]|(?<=\d)[.,:](?=\d))${LETTERS})*|\S\p{M}*`, "gu");

const CLOSE_SET = String.raw`[${UNSPACED}\p{sc=Tibetan}\u3000-\u303f\u30fc\uff00-\uff65]`;
const NEEDLESS_SPACE = new RegExp(String.raw` (?=[.,:;!?%)\]}…।॥،؛؟۔]|${CLOSE_SET})|(?<=[([{¿¡]|${CLOSE_SET}) `, "gu");

/** Each mark of punctuation is a word of its own. */
export function splitWords(text: string): string[] {
  return text.match(WORD) ?? [];
}

export interface PlacedWord {
  word: string;
  /** In UTF-16 units. */
  start: number;
}

const LETTERS_TO_LETTERS = /(?<!\p{M})\p{M}*[\p{L}\p{N}](?:.*[\p{L}\p{M}\p{N}])?/su;

/** The words without punctuation, spaces and closing tshegs. `segment` cuts a text into pieces that join up to it. */
export function placedWords(text: string, segment?: (text: string) => string[]): PlacedWord[] {
  const words: PlacedWord[] = [];
  let end = 0;
  for (const piece of (segment ?? splitWords)(text)) {
    const start = text.indexOf(piece, end);
    end = start + piece.length;
    const core = LETTERS_TO_LETTERS.exec(piece);
    if (core) words.push({ word: core[0], start: start + core.index });
  }
  return words;
}

export function joinWords(words: readonly string[]): string {
  return words.join(" ").replace(NEEDLESS_SPACE, "");
}

/** What the aligner compares. */
export const foldWord = (word: string) => word.toLowerCase();
