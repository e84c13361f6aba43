import type { Metric } from "./metric.ts";
import { countMatches, countNgrams, wordNumbers } from "./ngrams.ts";
import { isSpace, splitWords } from "./tokenizers.ts";

const MAX_ORDER = 6;
/** How many times recall outweighs precision. */
const BETA = 2;

export interface ChrfOptions {
  lowercase?: boolean;
  /** Word n-grams count too, up to this order. 2 makes it chrF++. */
  wordOrder?: number;
}

/** chrF (Popović 2015, 2017). Its statistics, for each order: n-grams of the hypothesis, of the reference, and matches. */
export function chrf({ lowercase = false, wordOrder = 0 }: ChrfOptions = {}): Metric {
  return {
    name: `chrF${"+".repeat(wordOrder)}`,
    settings: `case:${lowercase ? "lc" : "mixed"}|eff:yes|nc:${MAX_ORDER}|nw:${wordOrder}|space:no`,
    highest: 100,
    statistics(hypothesis, references) {
      const cased = (text: string) => (lowercase ? text.toLowerCase() : text);
      const characters = charactersOf(cased(hypothesis));
      return references
        .map((reference) => {
          const statistics = compare(characters, charactersOf(cased(reference)), MAX_ORDER);
          return wordOrder > 0
            ? statistics.concat(compareWords(cased(hypothesis), cased(reference), wordOrder))
            : statistics;
        })
        .reduce((best, statistics) => (score(statistics) > score(best) ? statistics : best));
    },
    score,
  };
}

const ASCII_PUNCTUATION = /[!-/:-@[-`{-~]/;

/** One mark only: the last, or else the first. */
function splitOffPunctuation(word: string): string[] {
  if (word.length === 1) return [word];
  if (ASCII_PUNCTUATION.test(word.at(-1)!)) return [word.slice(0, -1), word.at(-1)!];
  return ASCII_PUNCTUATION.test(word[0]!) ? [word[0]!, word.slice(1)] : [word];
}

function charactersOf(text: string): number[] {
  const points: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index)!;
    if (point > 0xffff) index++;
    if (!isSpace(point)) points.push(point);
  }
  return points;
}

function compareWords(hypothesis: string, reference: string, maxOrder: number): number[] {
  const numberOf = wordNumbers();
  const wordsOf = (text: string) => splitWords(text).flatMap(splitOffPunctuation).map(numberOf);
  return compare(wordsOf(hypothesis), wordsOf(reference), maxOrder);
}

function compare(hypothesis: number[], reference: number[], maxOrder: number): number[] {
  const statistics: number[] = [];
  countMatches(hypothesis, [reference], maxOrder).forEach((matches, index) => {
    const wanted = countNgrams(reference.length, index + 1);
    // An order that is too long for the reference does not count against the hypothesis.
    statistics.push(wanted === 0 ? 0 : countNgrams(hypothesis.length, index + 1), wanted, matches);
  });
  return statistics;
}

function score(summed: readonly number[]): number {
  let precision = 0;
  let recall = 0;
  let orders = 0;
  for (let at = 0; at < summed.length; at += 3) {
    const [offered, wanted, matches] = [summed[at]!, summed[at + 1]!, summed[at + 2]!];
    if (offered === 0 || wanted === 0) continue;
    precision += matches / offered;
    recall += matches / wanted;
    orders++;
  }
  if (precision === 0) return 0;
  precision /= orders;
  recall /= orders;
  return 100 * (((1 + BETA ** 2) * precision * recall) / (BETA ** 2 * precision + recall));
}
