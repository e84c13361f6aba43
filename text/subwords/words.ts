/** How often each stretch between spaces occurs. */
export type WordCounts = Map<string, number>;

export function countWords(sentences: Iterable<string>, counts: WordCounts = new Map()): WordCounts {
  for (const sentence of sentences) {
    for (const word of sentence.split(" ")) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

// Marks and joiners stay with whatever they follow. The Tibetan tsheg divides syllables, not words.
const ATTACHED = String.raw`\p{M}\u200c\u200d`;
const LETTER = String.raw`\p{L}\u0f0b\u0f0c`;
const CHUNK = new RegExp(String.raw` ?(?:[${LETTER}${ATTACHED}]+|[\p{N}${ATTACHED}]+|[^${LETTER}\p{N} ]+)`, "gu");

/** Cuts text into runs of letters, digits or other signs, each with any space before it. No piece spans two. */
export function chunksOf(text: string): string[] {
  return text.match(CHUNK) ?? [];
}
