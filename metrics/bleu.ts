import type { Metric } from "./metric.ts";
import { countMatches, countNgrams } from "./ngrams.ts";
import { type TokenizerName, tokenizerFor, tokenizers, trimEnd } from "./tokenizers.ts";

export interface BleuOptions {
  /** The language of the references, which chooses the tokeniser. */
  language?: string;
  lowercase?: boolean;
  tokenizer?: TokenizerName;
}

const MAX_ORDER = 4;

/** BLEU (Papineni et al. 2002). Its statistics: both lengths, then the matches by order, then the n-grams by order. */
export function bleu({ language, lowercase = false, tokenizer = tokenizerFor(language) }: BleuOptions = {}): Metric {
  const tokenize = (text: string) => tokenizers[tokenizer](trimEnd(lowercase ? text.toLowerCase() : text));
  return {
    name: "BLEU",
    signature: `case:${lowercase ? "lc" : "mixed"}|eff:no|tok:${tokenizer}|smooth:exp`,
    statistics(hypothesis, references) {
      const numberOf = wordNumbers();
      const words = tokenize(hypothesis).map(numberOf);
      const referenceWords = references.map((reference) => tokenize(reference).map(numberOf));
      const matches = countMatches(words, referenceWords, MAX_ORDER);
      const totals = matches.map((_, index) => countNgrams(words.length, index + 1));
      return [words.length, closestLength(words.length, referenceWords), ...matches, ...totals];
    },
    score,
  };
}

function wordNumbers(): (word: string) => number {
  const numbers = new Map<string, number>();
  return (word) => numbers.get(word) ?? numbers.set(word, numbers.size).size - 1;
}

/** Of two that are equally close, the shorter. */
function closestLength(length: number, references: number[][]): number {
  const lengths = references.map((reference) => reference.length);
  return lengths.sort((a, b) => Math.abs(a - length) - Math.abs(b - length) || a - b)[0]!;
}

function score([length = 0, referenceLength = 0, ...counts]: readonly number[]): number {
  if (counts[0] === 0) return 0;
  let logPrecisions = 0;
  // An order without a match counts as half a match, the next such order as a quarter, and so on.
  let smoothed = 1;
  for (let index = 0; index < MAX_ORDER; index++) {
    const matches = counts[index]!;
    const total = counts[MAX_ORDER + index]!;
    if (total === 0) return 0;
    if (matches === 0) smoothed /= 2;
    logPrecisions += Math.log((matches || smoothed) / total);
  }
  const logBrevity = Math.min(0, 1 - referenceLength / length);
  return 100 * Math.exp(logBrevity + logPrecisions / MAX_ORDER);
}
