import { chooseAlphabet, weighCharacters } from "./alphabet.ts";
import { type Chunk, PairCounts } from "./pairs.ts";
import { FIRST_LEARNT_ID, SPACE_MARK } from "./pieces.ts";
import { tagSplitter } from "./tags.ts";
import { Tokenizer } from "./tokenizer.ts";
import { chunksOf, type WordCounts } from "./words.ts";

export interface WeightedText {
  words: WordCounts;
  /** A whole number: how many times each of its words counts. By default 1. */
  weight?: number;
}

/** In UTF-16 units. Without a limit, scripts with no spaces would spend pieces on whole repeated sentences. */
const LONGEST_PIECE = 16;

interface Extras {
  /** Those of a larger text, of which the texts are a sample. */
  characters?: Iterable<string>;
  tags?: readonly string[];
}

/**
 * Learns at most `size` pieces, the reserved ones included. Each character gets one if all fit.
 * A pair seen only once is never merged, however heavy its text: no model could learn what it means.
 */
export function learnTokenizer(texts: readonly WeightedText[], size: number, extras: Extras = {}): Tokenizer {
  const tags = [...new Set(extras.tags)];
  const chunks = countChunks(texts, tagSplitter(tags));
  const characters = weighCharacters(chunks, extras.characters ?? []);
  for (const tag of tags) characters.delete(tag);
  const pieces = [...tags, SPACE_MARK];
  const symbolOf = new Map([[" ".charCodeAt(0), tags.length]]);
  for (const character of chooseAlphabet(characters, size - FIRST_LEARNT_ID - pieces.length)) {
    symbolOf.set(character.codePointAt(0)!, pieces.length);
    pieces.push(character);
  }
  const pairs = new PairCounts(chunks, symbolOf, size);

  const known = new Set(pieces);
  while (FIRST_LEARNT_ID + pieces.length < size) {
    const taken = pairs.take();
    if (!taken) break;
    const piece = pieces[taken.left]! + pieces[taken.right]!;
    if (piece.length > LONGEST_PIECE || known.has(piece)) continue;
    pairs.merge(taken.pair, pieces.length);
    pieces.push(piece);
    known.add(piece);
  }
  return new Tokenizer(pieces, tags);
}

function countChunks(texts: readonly WeightedText[], splitAtTags: (text: string) => string[]): Chunk[] {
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
        if (place % 2 === 0) for (const text of chunksOf(part)) add(text, count, weight);
      });
    }
  }
  return [...chunks.values()];
}
