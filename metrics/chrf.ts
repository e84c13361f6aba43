import type { Metric } from "./metric.ts";
import { countMatches, countNgrams } from "./ngrams.ts";
import { splitWords } from "./tokenizers.ts";

const MAX_ORDER = 6;
/** How many times recall outweighs precision. */
const BETA = 2;

/** chrF (Popović 2015). Its statistics, for each order: n-grams of the hypothesis, of the reference, and matches. */
export function chrf({ lowercase = false }: { lowercase?: boolean } = {}): Metric {
  const charactersOf = (text: string) => codePoints(splitWords(lowercase ? text.toLowerCase() : text).join(""));
  return {
    name: "chrF",
    signature: `case:${lowercase ? "lc" : "mixed"}|eff:yes|nc:${MAX_ORDER}|nw:0|space:no`,
    statistics(hypothesis, references) {
      const characters = charactersOf(hypothesis);
      return references
        .map((reference) => compare(characters, charactersOf(reference)))
        .reduce((best, statistics) => (score(statistics) > score(best) ? statistics : best));
    },
    score,
  };
}

function codePoints(text: string): number[] {
  const points: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const point = text.codePointAt(index)!;
    if (point > 0xffff) index++;
    points.push(point);
  }
  return points;
}

function compare(hypothesis: number[], reference: number[]): number[] {
  return countMatches(hypothesis, [reference], MAX_ORDER).flatMap((matches, index) => {
    const wanted = countNgrams(reference.length, index + 1);
    // An order that is too long for the reference does not count against the hypothesis.
    return [wanted === 0 ? 0 : countNgrams(hypothesis.length, index + 1), wanted, matches];
  });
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
