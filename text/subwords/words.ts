import { WordIndex } from "./word-index.ts";

/** How often each stretch between spaces occurs. */
export type WordCounts = Iterable<readonly [word: string, count: number]>;

export function countWords(sentences: Iterable<string>): WordCounts {
  const index = new WordIndex();
  const words: string[] = [];
  const counts: number[] = [];
  for (const sentence of sentences) {
    index.open(sentence);
    for (let word = index.next(); word >= 0; word = index.next()) {
      if (word < counts.length) counts[word]!++;
      else {
        words.push(sentence.slice(index.start, index.end));
        counts.push(1);
      }
    }
  }
  return words.map((word, number) => [word, counts[number]!]);
}

// Marks and joiners stay with whatever they follow. The Tibetan tsheg divides syllables, not words.
const ATTACHED = String.raw`\p{M}\u200c\u200d`;
const LETTER = String.raw`\p{L}\u0f0b\u0f0c`;
const CHUNK = new RegExp(String.raw` ?(?:[${LETTER}${ATTACHED}]+|[\p{N}${ATTACHED}]+|[^${LETTER}\p{N} ]+)`, "gu");

/** Cuts text into runs of letters, digits or other signs, each with any space before it. No piece spans two. */
export function chunksOf(text: string): string[] {
  return text.match(CHUNK) ?? [];
}

const WORD_PART = String.raw`[${LETTER}\p{N}${ATTACHED}]+`;
const WHOLE_WORD = new RegExp(` ?(?:${WORD_PART}(?:['’-]${WORD_PART})*|[^ ])`, "gu");

/** Cuts text into words and single signs, each with any space before it. "ne'e" and "well-known" stay whole. */
export function wholeWordsOf(text: string): string[] {
  return text.match(WHOLE_WORD) ?? [];
}
