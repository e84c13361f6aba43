// The tokenisers of BLEU and TER. Scores are comparable only if these agree with sacreBLEU's in every quirk.

/** White space as Python has it: unlike `\s`, with U+001C to U+001F and U+0085, and without U+FEFF. */
const SPACES = new Uint8Array(0x3001).fill(1, 0x09, 0x0e).fill(1, 0x1c, 0x21).fill(1, 0x2000, 0x200b);
for (const code of [0x85, 0xa0, 0x1680, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000]) SPACES[code] = 1;

export const isSpace = (code: number) => code < SPACES.length && SPACES[code] === 1;

export function splitWords(text: string): string[] {
  const words: string[] = [];
  for (let start = 0, end = 0; end <= text.length; end++) {
    if (end < text.length && !isSpace(text.charCodeAt(end))) continue;
    if (end > start) words.push(text.slice(start, end));
    start = end + 1;
  }
  return words;
}

export function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && isSpace(text.charCodeAt(end - 1))) end--;
  return text.slice(0, end);
}

const spaceAsciiSymbols = (text: string) => text.replace(/[!-&(-+/:-@[-`{-~]/g, " $& ");

const spaceStopsAndDashes = (text: string) =>
  text
    .replace(/([^0-9])([.,])/g, "$1 $2 ")
    .replace(/([.,])([^0-9])/g, " $1 $2")
    .replace(/([0-9])-/g, "$1 - ");

const splitAsciiPunctuation = (text: string) => splitWords(spaceStopsAndDashes(spaceAsciiSymbols(text)));

const decodeEntities = (text: string) =>
  text.replaceAll("&quot;", '"').replaceAll("&amp;", "&").replaceAll("&lt;", "<").replaceAll("&gt;", ">");

/** sacreBLEU's set takes in U+2001 to U+2A6D (dashes, quotation marks, symbols), and no ideograph above U+FFFF. */
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;

export const tokenizers = {
  "13a": (text) => splitAsciiPunctuation(` ${decodeEntities(text.replaceAll("<skipped>", "").replaceAll("-\n", ""))} `),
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

/** Ideographs and their punctuation, but no kana. */
const TERCOM_ASIAN =
  /[\u2e80-\u2eff\u3001\u3002\u3008-\u3011\u3014-\u301f\u30fb\u31c0-\u31ef\u3200-\u4dbf\u4e00-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff01\uff02\uff08\uff09\uff0c\uff0e\uff1a\uff1b\uff1f\uff61-\uff65]/g;

/** TER's own tokeniser, with normalisation and support for Asian scripts. */
export function splitAsian(text: string): string[] {
  const line = decodeEntities(text.replaceAll("\n-", "").replaceAll("\n", " "));
  const spaced = spaceAsciiSymbols(` ${line} `).replaceAll("'s ", " 's ");
  return splitWords(spaceStopsAndDashes(spaced).replace(TERCOM_ASIAN, " $& "));
}
