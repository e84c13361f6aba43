// BLEU's tokenisers. Scores are comparable only if these agree with sacreBLEU's in every quirk.
import { scriptOf } from "../text/language.ts";

/** White space as Python has it: unlike `\s`, with U+001C to U+001F and U+0085, and without U+FEFF. */
const SPACE = String.raw`\p{White_Space}\x1c-\x1f`;
const IS_SPACE = new RegExp(`[${SPACE}]`, "u");
const WORDS = new RegExp(`[^${SPACE}]+`, "gu");

export function splitWords(text: string): string[] {
  return text.match(WORDS) ?? [];
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && IS_SPACE.test(text[end - 1]!)) end--;
  return text.slice(0, end);
}

function splitAsciiPunctuation(text: string): string[] {
  return splitWords(
    text
      .replace(/[!-&(-+/:-@[-`{-~]/g, " $& ")
      .replace(/([^0-9])([.,])/g, "$1 $2 ")
      .replace(/([.,])([^0-9])/g, " $1 $2")
      .replace(/([0-9])-/g, "$1 - "),
  );
}

const MTEVAL_REPLACEMENTS = [
  ["<skipped>", ""],
  ["-\n", ""],
  ["&quot;", '"'],
  ["&amp;", "&"],
  ["&lt;", "<"],
  ["&gt;", ">"],
] as const;

/** sacreBLEU's set takes in U+2001 to U+2A6D (dashes, quotation marks, symbols), and no ideograph above U+FFFF. */
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;

export const tokenizers = {
  "13a": (text) =>
    splitAsciiPunctuation(` ${MTEVAL_REPLACEMENTS.reduce((line, [from, to]) => line.replaceAll(from, to), text)} `),
  intl: (text) =>
    splitWords(
      text
        .replace(/(\P{N})(\p{P})/gu, "$1 $2 ")
        .replace(/(\p{P})(\P{N})/gu, " $1 $2")
        .replace(/\p{S}/gu, " $& "),
    ),
  zh: (text) => splitAsciiPunctuation(splitWords(text).join(" ").replace(CHINESE, " $& ")),
  char: (text) => [...splitWords(text).join("")],
  none: splitWords,
} satisfies Record<string, (text: string) => string[]>;

export type TokenizerName = keyof typeof tokenizers;

/** Scripts that put no spaces between words. `intl` cuts Tibetan into syllables. */
const TOKENIZER_BY_SCRIPT: Record<string, TokenizerName> = {
  Hani: "zh",
  Hans: "zh",
  Hant: "zh",
  Tibt: "intl",
  Jpan: "char",
  Khmr: "char",
  Lana: "char",
  Laoo: "char",
  Mymr: "char",
  Thai: "char",
  Yiii: "char",
};

export function tokenizerFor(language = ""): TokenizerName {
  return TOKENIZER_BY_SCRIPT[scriptOf(language) ?? ""] ?? "13a";
}
