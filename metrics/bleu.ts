import type { Metric } from "./metric.ts";
import { countMatches, countNgrams, wordNumbers } from "./ngrams.ts";
import { type TokenizerName, tokenizers, trimEnd } from "./tokenizers.ts";

export interface BleuOptions {
  lowercase?: boolean;
  tokenizer?: TokenizerName;
}

const MAX_ORDER = 4;

/** BLEU (Papineni et al. 2002). Its statistics: both lengths, then the matches by order, then the n-grams by order. */
export function bleu({ lowercase = false, tokenizer = "13a" }: BleuOptions = {}): Metric {
  const tokenize = (text: string) => tokenizers[tokenizer](trimEnd(lowercase ? text.toLowerCase() : text));
  const settings = (effective: string) =>
    `case:${lowercase ? "lc" : "mixed"}|eff:${effective}|tok:${tokenizer}|smooth:exp`;
  return {
    name: "BLEU",
    settings: settings("no"),
    highest: 100,
    statistics(hypothesis, references) {
      const numberOf = wordNumbers();
      const words = tokenize(hypothesis).map(numberOf);
      const referenceWords = references.map((reference) => tokenize(reference).map(numberOf));
      const matches = countMatches(words, referenceWords, MAX_ORDER);
      const totals = matches.map((_, index) => countNgrams(words.length, index + 1));
      return [words.length, closestLength(words.length, referenceWords), ...matches, ...totals];
    },
    score: (summed) => score(summed, MAX_ORDER),
    // A sentence of under four words is judged on the orders that it has.
    bySentence: { settings: settings("yes"), score: (own) => score(own, Math.min(MAX_ORDER, own[0]!)) },
  };
}

/** Of two that are equally close, the shorter. */
function closestLength(length: number, references: number[][]): number {
  const lengths = references.map((reference) => reference.length);
  return lengths.sort((a, b) => Math.abs(a - length) - Math.abs(b - length) || a - b)[0]!;
}

function score([length = 0, referenceLength = 0, ...counts]: readonly number[], orders: number): number {
  if (counts[0] === 0) return 0;
  let logPrecisions = 0;
  // An order without a match counts as half a match, the next such order as a quarter, and so on.
  let smoothed = 1;
  for (let index = 0; index < orders; index++) {
    const matches = counts[index]!;
    const total = counts[MAX_ORDER + index]!;
    if (total === 0) return 0;
    if (matches === 0) smoothed /= 2;
    logPrecisions += Math.log((matches || smoothed) / total);
  }
  const logBrevity = Math.min(0, 1 - referenceLength / length);
  return 100 * Math.exp(logBrevity + logPrecisions / orders);
}
