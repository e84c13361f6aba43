import type { Segment } from "../../text/segment/segmenter.ts";
import type { TermFinder } from "../../text/terms.ts";
import { foldWord, placedWords } from "../../text/words.ts";
import { normalizeText } from "./entry-list.ts";

/** Counts a text's words, and those that lie in a listed term. A term counts only where it is whole words. */
export class CoverageCounter {
  private readonly byWord = new Map<string, { count: number; covered: number }>();
  private readonly terms: TermFinder<unknown>;
  private readonly segment?: Segment;

  constructor(terms: TermFinder<unknown>, segment?: Segment) {
    this.terms = terms;
    this.segment = segment;
  }

  add(rawText: string): void {
    const text = normalizeText(rawText);
    const words = placedWords(text, this.segment);
    const isInsideWord = new Uint8Array(text.length + 1);
    for (const { word, start } of words) isInsideWord.fill(1, start + 1, start + word.length);
    const isCovered = new Uint8Array(text.length);
    for (const { start, end } of this.terms.findAll(text)) {
      if (!isInsideWord[start] && !isInsideWord[end]) isCovered.fill(1, start, end);
    }
    for (const { word, start } of words) {
      const type = foldWord(word);
      const tally = this.byWord.get(type) ?? { count: 0, covered: 0 };
      if (tally.count++ === 0) this.byWord.set(type, tally);
      tally.covered += isCovered[start]!;
    }
  }

  /** A type is covered if any of its tokens is. */
  get totals() {
    const totals = { tokens: 0, coveredTokens: 0, types: this.byWord.size, coveredTypes: 0 };
    for (const { count, covered } of this.byWord.values()) {
      totals.tokens += count;
      totals.coveredTokens += covered;
      totals.coveredTypes += Math.min(covered, 1);
    }
    return totals;
  }

  /** The words that are never covered, the commonest first. */
  get missing(): { word: string; count: number }[] {
    return [...this.byWord]
      .flatMap(([word, { count, covered }]) => (covered > 0 ? [] : [{ word, count }]))
      .sort((a, b) => b.count - a.count);
  }
}
