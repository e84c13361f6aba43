import type { LexiconEntry } from "../../datasets/word-alignment/lexicon.ts";
import { foldWord, joinWords, splitWords } from "../../text/words.ts";

/** A word becomes its most frequent link. If their frequencies are far apart the link is suspect, and it is left out. */
export function wordTranslator(lexicon: readonly LexiconEntry[], frequencyRatio: number): (text: string) => string {
  const translations = new Map<string, string[]>();
  for (const { source, target, sourceCount, targetCount } of lexicon) {
    if (translations.has(source)) continue;
    const alike = Math.max(sourceCount, targetCount) <= frequencyRatio * Math.min(sourceCount, targetCount);
    translations.set(source, alike ? [target] : []);
  }
  return (text) => joinWords(splitWords(text).flatMap((word) => translations.get(foldWord(word)) ?? []));
}
