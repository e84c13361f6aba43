const ACCENTED_LATIN_VOWELS = Array.from({ length: 0x1f00 - 0xc0 }, (_, index) => String.fromCharCode(0xc0 + index))
  .filter((letter) => /^[aeiou]/.test(letter.normalize("NFD")))
  .join("");

/** Ordinary spelling doubles these ("book", and waw in Urdu's word for "vote"), so only three in a row are lengthened. */
const DOUBLED_IN_SPELLING = String.raw`aeiouæøœɐɑɒɔəɛɨɪʉʊʌ${ACCENTED_LATIN_VOWELS}\u0648\u064a\u06cc\u0904-\u0914`;

/** Alef, bari yeh, the Arabic short vowels and the Devanagari vowel signs. */
const NEVER_DOUBLED = String.raw`\u0622\u0627\u06d2\u064e-\u0650\u093e-\u094c`;

const ROMAN_NUMERAL = String.raw`(?<![\p{L}\p{M}])[clxv]{0,8}iii(?![\p{L}\p{M}])`;

const LENGTHENED = new RegExp(
  String.raw`(${ROMAN_NUMERAL})|([${DOUBLED_IN_SPELLING}]\p{M}?)\2{2,}|([${NEVER_DOUBLED}])\3+`,
  "giu",
);

/** Alef with madda is drawn out with plain alefs. */
const LENGTHENED_MADDA = /\u0622\u0627/g;

export function collapseLengthenedVowels(text: string): string {
  return text.replace(LENGTHENED, "$1$2$3").replace(LENGTHENED_MADDA, "\u0622");
}
