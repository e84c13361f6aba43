// One Latin letter for each Perso-Arabic one, and never the same one twice. Where Hindi has the same sound, it is the
// letter that ISO 15919 gives that sound. The comments are Unicode's names.
import { digitsFrom } from "./table.ts";

const URDU = {
  "\u0627": "ā", // alef
  "\u0622": "â", // alef with madda above
  "\u0628": "b", // beh
  "\u067e": "p", // peh
  "\u062a": "t", // teh
  "\u0679": "ṭ", // tteh
  "\u062b": "ṡ", // theh
  "\u062c": "j", // jeem
  "\u0686": "c", // tcheh
  "\u062d": "ḥ", // hah
  "\u062e": "x", // khah
  "\u062f": "d", // dal
  "\u0688": "ḍ", // ddal
  "\u0630": "ẕ", // thal
  "\u0631": "r", // reh
  "\u0691": "ṛ", // rreh
  "\u0632": "z", // zain
  "\u0698": "ž", // jeh
  "\u0633": "s", // seen
  "\u0634": "ś", // sheen
  "\u0635": "ṣ", // sad
  "\u0636": "ż", // dad
  "\u0637": "ṯ", // tah
  "\u0638": "ẓ", // zah
  "\u0639": "ʿ", // ain
  "\u063a": "ġ", // ghain
  "\u0641": "f", // feh
  "\u0642": "q", // qaf
  "\u06a9": "k", // keheh
  "\u06af": "g", // gaf
  "\u0644": "l", // lam
  "\u0645": "m", // meem
  "\u0646": "n", // noon
  "\u06ba": "ṁ", // noon ghunna
  "\u0648": "ō", // waw
  "\u06c1": "h", // heh goal
  "\u06be": "ʰ", // heh doachashmee
  "\u0621": "ʾ", // hamza
  "\u0674": "ˀ", // high hamza
  "\u06cc": "ī", // farsi yeh
  "\u06d2": "ē", // yeh barree
  "\u0623": "ȧ", // alef with hamza above
  "\u0625": "ạ", // alef with hamza below
  "\u0671": "ä", // alef wasla
  "\u0624": "ö", // waw with hamza above
  "\u0626": "ï", // yeh with hamza above
  "\u06d3": "ë", // yeh barree with hamza above
  "\u06c2": "ḧ", // heh goal with hamza above
  "\u06c3": "ẗ", // teh marbuta goal
};

const GAWARBATI = {
  "\u0681": "ʣ", // hah with hamza above
  "\u0684": "ĉ", // dyeh
  "\u0685": "ʦ", // hah with three dots above
  "\u0768": "ṇ", // noon with small tah
  "\u076a": "ɬ", // lam with bar
  "\u076b": "ʐ", // reh with two dots vertically above
  "\u076d": "ʂ", // seen with two dots vertically above
  "\u076e": "ĵ", // hah with small tah below
};

const KASHMIRI = {
  "\u0620": "ʸ", // kashmiri yeh
  "\u0672": "ǟ", // alef with wavy hamza above
  "\u0673": "ǖ", // alef with wavy hamza below
  "\u06c4": "ɔ", // waw with ring
  "\u06c6": "o", // oe
  "\u06cd": "ẏ", // yeh with tail
  "\u06ce": "e", // yeh with small v
};

const VOWELS_AND_MARKS = {
  "\u064e": "a", // fatha
  "\u0650": "i", // kasra
  "\u064f": "u", // damma
  "\u064b": "ⁿ", // fathatan
  "\u064c": "ᵘ", // dammatan
  "\u064d": "ⁱ", // kasratan
  "\u0651": "ʺ", // shadda
  "\u0652": "ᵒ", // sukun
  "\u06e1": "ᵓ", // small high dotless head of khah
  "\u0653": "ˉ", // maddah above
  "\u0654": "ə", // hamza above
  "\u0655": "ɨ", // hamza below
  "\u0656": "í", // subscript alef
  "\u0657": "ú", // inverted damma
  "\u0658": "ᵐ", // mark noon ghunna
  "\u065a": "ˇ", // vowel sign small v above
  "\u065b": "ˆ", // vowel sign inverted small v above
  "\u065f": "ʉ", // wavy hamza below
  "\u0670": "á", // superscript alef
  "\u06ea": "ʲ", // empty centre low stop
  "\u06ed": "ɯ", // small low meem, which Kashmiri typists use for wavy hamza below
};

export const LETTERS: Readonly<Record<string, string>> = { ...URDU, ...GAWARBATI, ...KASHMIRI, ...VOWELS_AND_MARKS };

export const SIGNS: Readonly<Record<string, string>> = {
  ...digitsFrom(0x0660),
  ...digitsFrom(0x06f0),
  "\u060c": ",", // comma
  "\u061b": ";", // semicolon
  "\u061f": "?", // question mark
  "\u06d4": ".", // full stop
  "\u066a": "%", // percent sign
  "\u066b": ".", // decimal separator
  "\u066c": ",", // thousands separator
};
