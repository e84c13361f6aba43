// Monolingual text as denoising needs it. Words and dictionary terms are found once, so that each epoch's noise only
// moves piece ids about. A sentence is stored as an example whose target is its pieces and whose source is the rest.
import { FIRST_BYTE_ID, FIRST_LEARNT_ID, SPACE_MARK } from "../../text/subwords/pieces.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import type { TermFinder } from "../../text/terms.ts";
import type { Example } from "../batch.ts";

export interface Word {
  ids: ArrayLike<number>;
  /** Punctuation is neither masked, left out nor counted. */
  kind: (typeof WordKind)[keyof typeof WordKind];
}

export const WordKind = { word: 0, punctuation: 1, stop: 2 } as const;

export interface Translation {
  ids: ArrayLike<number>;
  isNoun: boolean;
}

/** The words from `first` up to `end`, and what a dictionary gives for them. Terms do not overlap. */
export interface Term {
  first: number;
  end: number;
  translations: Translation[];
}

export interface AnnotatedText {
  words: Word[];
  terms: Term[];
}

const MOST_TRANSLATIONS = 8;
const LETTER = /[\p{L}\p{M}\p{N}\u0f0b\u0f0c]/u;
const STOP = /[\p{Sentence_Terminal}།]/u;

export function annotate(text: string, tokenizer: Tokenizer, dictionary?: TermFinder<Translation>): AnnotatedText {
  const words: Word[] = [];
  const [wordStarting, wordEnding] = [new Map<number, number>(), new Map<number, number>()];
  let cursor = 0;
  for (const ids of tokenizer.encodeWords(text).flatMap((word) => splitOffPunctuation(word.ids, tokenizer))) {
    const spelling = tokenizer.decode(ids).replace(/^\s+|[\s\u0f0b\u0f0c]+$/g, "");
    const start = spelling === "" ? -1 : text.indexOf(spelling, cursor);
    if (start >= 0) {
      cursor = start + spelling.length;
      wordStarting.set(start, words.length);
      wordEnding.set(cursor, words.length);
    }
    const kind = LETTER.test(spelling) ? WordKind.word : STOP.test(spelling) ? WordKind.stop : WordKind.punctuation;
    words.push({ ids, kind });
  }
  const matches = dictionary?.find(text, ({ start, end }) => wordStarting.has(start) && wordEnding.has(end)) ?? [];
  const terms = matches.map(({ start, end, values }) => ({
    first: wordStarting.get(start)!,
    end: wordEnding.get(end)! + 1,
    translations: values.slice(0, MOST_TRANSLATIONS),
  }));
  return { words, terms };
}

/** No piece holds both letters and punctuation. A space alone stays with what follows it. */
function splitOffPunctuation(ids: readonly number[], tokenizer: Tokenizer): number[][] {
  const groups: number[][] = [];
  let before: "letters" | "punctuation" | "space" | undefined;
  for (const id of ids) {
    const piece = tokenizer.piece(id);
    const isByte = id >= FIRST_BYTE_ID && id < FIRST_LEARNT_ID;
    const sort = piece === SPACE_MARK ? "space" : isByte || LETTER.test(piece) ? "letters" : "punctuation";
    if (before !== "space" && before !== sort) groups.push([]);
    groups.at(-1)!.push(id);
    before = sort;
  }
  return groups;
}

export function packAnnotated({ words, terms }: AnnotatedText): Example {
  const source = [words.length];
  const target: number[] = [];
  for (const { ids, kind } of words) {
    source.push(ids.length, kind);
    target.push(...Array.from(ids));
  }
  for (const { first, end, translations } of terms) {
    source.push(first, end, translations.length);
    for (const { ids, isNoun } of translations) source.push(+isNoun, ids.length, ...Array.from(ids));
  }
  return { source: Int32Array.from(source), target: Int32Array.from(target) };
}

export function unpackAnnotated({ source, target }: Example): AnnotatedText {
  let [at, piece] = [0, 0];
  const next = () => source[at++]!;
  const words: Word[] = [];
  for (let left = next(); left > 0; left--) {
    const length = next();
    words.push({ ids: target.subarray(piece, piece + length), kind: next() as Word["kind"] });
    piece += length;
  }
  const terms: Term[] = [];
  while (at < source.length) {
    const term: Term = { first: next(), end: next(), translations: [] };
    for (let left = next(); left > 0; left--) {
      const [isNoun, length] = [next() === 1, next()];
      term.translations.push({ ids: source.subarray(at, at + length), isNoun });
      at += length;
    }
    terms.push(term);
  }
  return { words, terms };
}
