// How words and pieces are written, and how one kind is looked up among vectors of the other.
import { END_ID, RESERVED_PIECES, SPACE_MARK } from "../../text/subwords/pieces.ts";
import { wholeWordsOf } from "../../text/subwords/words.ts";
import type { NgramLengths, OpenVectors, Unit } from "./tables.ts";

const END_MARK = RESERVED_PIECES[END_ID]!;
const RESERVED = new Set(RESERVED_PIECES);

/** A longer token is a link or an unspaced sentence, and not a word. */
const LONGEST_WITH_NGRAMS = 64;

/** The words and signs that a vocabulary of whole words would find. */
export function wordsOf(text: string): string[] {
  return wholeWordsOf(text)
    .map((word) => word.trim())
    .filter(Boolean);
}

/** Each n-gram once. A space marks the start of a word and, where it is known, the end. */
export function ngramsOf(token: string, unit: Unit, [shortest, longest]: NgramLengths): string[] {
  if (RESERVED.has(token) || token.length > LONGEST_WITH_NGRAMS) return [];
  const characters = [...(unit === "words" ? ` ${token} ` : token.replace(SPACE_MARK, " "))];
  const ngrams = new Set<string>();
  for (let start = 0; start < characters.length; start++) {
    let ngram = "";
    for (let length = 1; length <= longest && start + length <= characters.length; length++) {
      ngram += characters[start + length - 1];
      if (length >= shortest && ngram !== " ") ngrams.add(ngram);
    }
  }
  return [...ngrams];
}

/** The same token in the other unit. A piece from inside a word is no word. */
export function respell(token: string, from: Unit, to: Unit): string | undefined {
  if (from === to || token === END_MARK) return token;
  if (to === "pieces") return SPACE_MARK + token;
  return token.startsWith(SPACE_MARK) ? token.slice(1) : undefined;
}

export function indexAmong({ description, tokens }: OpenVectors, token: string, unit: Unit): number | undefined {
  const key = respell(token, unit, description.unit);
  return key === undefined ? undefined : tokens.indexOf(key);
}

/** A token's own vector, or else the mean of those of its n-grams that have one. */
export function vectorFor(vectors: OpenVectors, token: string, unit: Unit): Float32Array | undefined {
  const index = indexAmong(vectors, token, unit);
  if (index !== undefined) return vectors.tokens.at(index);
  const lengths = vectors.description.ngrams;
  const parts = lengths ? ngramsOf(token, unit, lengths).flatMap((ngram) => vectors.ngrams.get(ngram) ?? []) : [];
  return parts[0]?.map((_, place) => parts.reduce((sum, part) => sum + part[place]!, 0) / parts.length);
}
