import { type Lexicons, segmenterOf } from "../segment/segmenter.ts";
import { chooseAlphabet, weighCharacters } from "./alphabet.ts";
import { type Chunk, PairCounts } from "./pairs.ts";
import { canBePiece, FIRST_LEARNT_ID, SPACE_MARK, UNKNOWN_ID, UNKNOWN_WORD } from "./pieces.ts";
import { tagSplitter } from "./tags.ts";
import { Tokenizer } from "./tokenizer.ts";
import { WordEncoder, type WordRules } from "./word-encoder.ts";
import { chunksOf, type WordCounts, wholeWordsOf } from "./words.ts";

export interface WeightedText {
  words: WordCounts;
  /** A whole number: how many times each of its words counts. By default 1. */
  weight?: number;
}

/** In UTF-16 units. Without a limit, scripts with no spaces would spend pieces on whole repeated sentences. */
const LONGEST_PIECE = 16;

/** Words seen once stay unknown, so that a model learns what to do with an unknown word. */
const FEWEST_OCCURRENCES = 2;

interface Extras {
  tags?: readonly string[];
  lexicons?: Lexicons;
}

/**
 * Learns at most `size` pieces, the reserved ones included. Each character gets one if all fit.
 * A pair seen only once is never merged, however heavy its text: no model could learn what it means.
 * `characters` are those of a larger text, of which the texts are a sample.
 */
export function learnTokenizer(
  texts: readonly WeightedText[],
  size: number,
  { lexicons, ...extras }: Extras & { characters?: Iterable<string> } = {},
): Tokenizer {
  const tags = [...new Set(extras.tags)];
  const chunks = countChunks(texts, tags, { lexicons });
  const characters = weighCharacters(chunks, extras.characters ?? []);
  for (const tag of tags) characters.delete(tag);
  const pieces = [...tags, SPACE_MARK];
  const symbolOf = new Map([[" ".charCodeAt(0), tags.length]]);
  for (const character of chooseAlphabet(characters, size - FIRST_LEARNT_ID - pieces.length)) {
    symbolOf.set(character.codePointAt(0)!, pieces.length);
    pieces.push(character);
  }
  appendMerges(pieces, new PairCounts(chunks, symbolOf, size), size);
  return new Tokenizer(pieces, tags, { lexicons });
}

/** At most `size` pieces, the reserved ones included: the commonest words and signs. */
export function learnWholeWords(
  texts: readonly WeightedText[],
  size: number,
  { lexicons, minCount, ...extras }: Extras & { minCount?: number } = {},
): Tokenizer {
  const tags = [...new Set(extras.tags)];
  const rules = { lexicons, wholeWords: true } as const;
  const words = commonestFirst(countChunks(texts, tags, rules), minCount);
  return new Tokenizer([...tags, SPACE_MARK, ...words].slice(0, size - FIRST_LEARNT_ID), tags, rules);
}

/**
 * Appends the letters of `words` that the parent lacks, and then up to `room` merges that hold one of them. So old ids
 * keep their meaning, and text without those letters its pieces. Whole words get up to `room` of the unknown words.
 */
export function learnMore(parent: Tokenizer, words: WordCounts, room: number): Tokenizer {
  const { tags, rules } = parent;
  const chunks = countChunks([{ words }], tags, rules);
  const letters = new Set(chunks.flatMap(({ text }) => parent.missingCharacters(text)));
  const extended = parent.extend(letters);
  const { speller } = new WordEncoder(extended);
  const idsOf = (text: string) => {
    const ids: number[] = [];
    speller.append(text.replace(" ", ""), text.startsWith(" "), ids);
    return ids;
  };
  if (rules.wholeWords) {
    const unknown = commonestFirst(chunks.filter(({ text }) => idsOf(text).includes(UNKNOWN_ID)));
    return new Tokenizer([...parent.learnt, ...unknown.slice(0, room)], tags, rules);
  }

  // The parent's merges come first, so learning starts from its pieces, each written as one character.
  const pointOf = (id: number) => 0x10000 + id;
  const hasNewLetter = (text: string) => [...text].some((character) => letters.has(character));
  const spell = (text: string) => idsOf(text).reduce((spelt, id) => spelt + String.fromCodePoint(pointOf(id)), "");
  const merged = chunks
    .filter(({ text }) => hasNewLetter(text))
    .map((chunk) => ({ ...chunk, text: spell(chunk.text) }));
  const pieces = [...extended.learnt];
  const symbolOf = new Map(pieces.map((_, symbol) => [pointOf(FIRST_LEARNT_ID + symbol), symbol]));
  const size = extended.size + room;
  appendMerges(pieces, new PairCounts(merged, symbolOf, size), size, hasNewLetter);
  return new Tokenizer(pieces, tags, rules);
}

function appendMerges(pieces: string[], pairs: PairCounts, size: number, accepts = (_piece: string) => true): void {
  const known = new Set(pieces);
  while (FIRST_LEARNT_ID + pieces.length < size) {
    const taken = pairs.take();
    if (!taken) break;
    const piece = pieces[taken.left]! + pieces[taken.right]!;
    if (piece.length > LONGEST_PIECE || known.has(piece) || !accepts(piece)) continue;
    pairs.merge(taken.pair, pieces.length);
    pieces.push(piece);
    known.add(piece);
  }
}

/** Those of the words that can be pieces, spelt as pieces. */
function commonestFirst(words: readonly Chunk[], minCount = FEWEST_OCCURRENCES): string[] {
  const canBeListed = (word: string) => canBePiece(word) && word !== UNKNOWN_WORD;
  return words
    .filter(({ text, occurrences }) => occurrences >= minCount && canBeListed(text.replace(" ", "")))
    .sort((a, b) => b.weight - a.weight || (a.text < b.text ? -1 : 1))
    .map(({ text }) => text.replace(" ", SPACE_MARK));
}

function countChunks(texts: readonly WeightedText[], tags: readonly string[], rules: WordRules): Chunk[] {
  const splitAtTags = tagSplitter(tags);
  const cut = rules.wholeWords ? wholeWordsOf : chunksOf;
  const segment = rules.lexicons && segmenterOf(rules.lexicons);
  const chunks = new Map<string, Chunk>();
  function add(text: string, count: number, weight: number): void {
    let chunk = chunks.get(text);
    if (chunk === undefined) {
      chunk = { text, occurrences: 0, weight: 0 };
      chunks.set(text, chunk);
    }
    chunk.occurrences += count;
    chunk.weight += count * weight;
  }
  for (const { words, weight = 1 } of texts) {
    for (const [word, count] of words) {
      splitAtTags(` ${word}`).forEach((part, place) => {
        if (place % 2 === 1) return;
        for (const text of segment ? segment(part).flatMap(cut) : cut(part)) add(text, count, weight);
      });
    }
  }
  return [...chunks.values()];
}
