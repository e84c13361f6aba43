import type { Metric } from "./metric.ts";
import { wordNumbers } from "./ngrams.ts";
import { countEdits } from "./shifts.ts";
import { splitAsian, splitWords, type TokenizerName, tokenizers, trimEnd } from "./tokenizers.ts";

/** `none` and `asian` are sacreBLEU's. It has nothing for other scripts without spaces, so they borrow BLEU's. */
const TOKENIZERS = {
  none: { split: splitWords, settings: "tok:tercom|norm:no|punct:yes|asian:no" },
  asian: { split: splitAsian, settings: "tok:tercom|norm:yes|punct:yes|asian:yes" },
  intl: { split: tokenizers.intl, settings: "tok:intl|norm:no|punct:yes|asian:no" },
  char: { split: tokenizers.char, settings: "tok:char|norm:no|punct:yes|asian:no" },
};

export type TerTokenizerName = keyof typeof TOKENIZERS;

/** The one that suits text for which BLEU needs `tokenizer`. */
export function terTokenizerFor(tokenizer: TokenizerName): TerTokenizerName {
  return tokenizer === "13a" ? "none" : tokenizer === "zh" ? "asian" : tokenizer;
}

/** TER (Snover et al. 2006), without regard to case. Its statistics: the fewest edits, and the mean reference length. */
export function ter({ tokenizer = "none" }: { tokenizer?: TerTokenizerName } = {}): Metric {
  const { split, settings } = TOKENIZERS[tokenizer];
  const tokenize = (text: string) => split(trimEnd(text).toLowerCase());
  // sacreBLEU normalises a reference twice, which cuts "it's." further than once does.
  const tokenizeReference = tokenizer === "asian" ? (text: string) => split(tokenize(text).join(" ")) : tokenize;
  return {
    name: "TER",
    settings: `case:lc|${settings}`,
    highest: Infinity,
    statistics(hypothesis, references) {
      const numberOf = wordNumbers();
      const words = tokenize(hypothesis).map(numberOf);
      const referenceWords = references.map((reference) => tokenizeReference(reference).map(numberOf));
      return [
        Math.min(...referenceWords.map((reference) => countEdits(words, reference))),
        referenceWords.reduce((sum, { length }) => sum + length, 0) / references.length,
      ];
    },
    score: ([edits = 0, length = 0]) => 100 * (length > 0 ? edits / length : Math.sign(edits)),
  };
}
