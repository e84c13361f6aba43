import { WordIndex } from "./word-index.ts";

/** How often each stretch between spaces occurs. */
export type WordCounts = Map<string, number>;

export function countWords(sentences: Iterable<string>): WordCounts {
  const index = new WordIndex();
  const words: string[] = [];
  const counts: number[] = [];
  for (const sentence of sentences) {
    for (let start = 0; start <= sentence.length; start = index.end + 1) {
      const word = index.read(sentence, start);
      if (word < counts.length) counts[word]!++;
      else {
        words.push(sentence.slice(start, index.end));
        counts.push(1);
      }
    }
  }
  return new Map(words.map((word, number) => [word, counts[number]!]));
}

// Marks and joiners stay with whatever they follow. The Tibetan tsheg divides syllables, not words.
const ATTACHED = String.raw`\p{M}\u200c\u200d`;
const LETTER = String.raw`\p{L}\u0f0b\u0f0c`;
const CHUNK = new RegExp(String.raw` ?(?:[${LETTER}${ATTACHED}]+|[\p{N}${ATTACHED}]+|[^${LETTER}\p{N} ]+)`, "gu");

/** Cuts text into runs of letters, digits or other signs, each with any space before it. No piece spans two. */
export function chunksOf(text: string): string[] {
  return text.match(CHUNK) ?? [];
}
