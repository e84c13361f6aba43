import { UserError } from "../../plan/errors.ts";
import { type Chunk, PairCounts } from "./pairs.ts";
import { canBePiece, FIRST_LEARNT_ID, SPACE_MARK } from "./pieces.ts";
import { Tokenizer } from "./tokenizer.ts";
import { chunksOf, type WordCounts } from "./words.ts";

export interface WeightedText {
  words: WordCounts;
  /** A whole number: how many times each of its words counts. By default 1. */
  weight?: number;
}

/** In UTF-16 units. Without a limit, scripts with no spaces would spend pieces on whole repeated sentences. */
const LONGEST_PIECE = 16;

/**
 * Learns at most `size` pieces, the reserved ones included. Each character of the texts, and of `moreCharacters`,
 * gets one. A pair seen only once is never merged, however heavy its text: no model could learn what it means.
 */
export function learnTokenizer(
  texts: readonly WeightedText[],
  size: number,
  moreCharacters: Iterable<string> = [],
): Tokenizer {
  const chunks = countChunks(texts);
  const characters = new Set(moreCharacters);
  for (const { text } of chunks) for (const character of text) characters.add(character);
  const pieces = [SPACE_MARK, ...[...characters].filter(canBePiece).sort()];
  if (FIRST_LEARNT_ID + pieces.length > size) {
    throw new UserError(
      `"size" is ${size}, but the text has ${pieces.length} different characters, and ${FIRST_LEARNT_ID} pieces are ` +
        `reserved. Raise it to more than ${FIRST_LEARNT_ID + pieces.length}.`,
    );
  }

  const symbolOf = new Map(pieces.map((piece, symbol) => [piece === SPACE_MARK ? " " : piece, symbol]));
  const pairs = new PairCounts(chunks, symbolOf, size);

  const known = new Set(pieces);
  while (FIRST_LEARNT_ID + pieces.length < size) {
    const pair = pairs.take();
    if (!pair) break;
    const piece = pieces[pair[0]]! + pieces[pair[1]]!;
    if (piece.length > LONGEST_PIECE || known.has(piece)) continue;
    pairs.merge(...pair, pieces.length);
    pieces.push(piece);
    known.add(piece);
  }
  return new Tokenizer(pieces);
}

function countChunks(texts: readonly WeightedText[]): Chunk[] {
  const chunks = new Map<string, Chunk>();
  for (const { words, weight = 1 } of texts) {
    for (const [word, count] of words) {
      for (const text of chunksOf(word)) {
        let chunk = chunks.get(text);
        if (chunk === undefined) {
          chunk = { text, occurrences: 0, weight: 0 };
          chunks.set(text, chunk);
        }
        chunk.occurrences += count;
        chunk.weight += count * weight;
      }
    }
  }
  return [...chunks.values()];
}
