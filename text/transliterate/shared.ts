// One spelling for both scripts: the consonants and long vowels, which is all that Perso-Arabic reliably writes.
import { TATWEEL, URDU_LETTERS } from "../normalize/arabic.ts";
import { characterReplacer, each } from "../normalize/replace.ts";
import { SIGNS as DEVANAGARI_SIGNS } from "./devanagari.ts";
import { SIGNS as PERSO_ARABIC_SIGNS } from "./perso-arabic-letters.ts";
import { respeller, type Spelling } from "./respell.ts";

/** Each Latin spelling, and what is written so. `^` is the start of a word and `$` its end. */
const SPELLINGS: [latin: string, devanagari: string, persoArabic: string][] = [
  // Hindi often leaves out the nukta, so Persian sounds fall together with the nearest Indic ones.
  ["k", "क", "ک ق"],
  ["kʰ", "ख", "خ"],
  ["g", "ग", "گ غ"],
  ["gʰ", "घ", ""],
  ["c", "च", "چ څ ڄ"],
  ["cʰ", "छ", ""],
  ["j", "ज", "ج ز ذ ض ظ ژ ځ ݮ ݫ"],
  ["jʰ", "झ", ""],
  ["ṭ", "ट", "ٹ"],
  ["ṭʰ", "ठ", ""],
  ["ḍ", "ड", "ڈ ڑ"],
  ["ḍʰ", "ढ", ""],
  ["t", "त", "ت ط ۃ"],
  ["tʰ", "थ", ""],
  ["d", "द", "د"],
  ["dʰ", "ध", ""],
  ["p", "प", "پ"],
  ["pʰ", "फ", "ف"],
  ["b", "ब", "ب"],
  ["bʰ", "भ", ""],
  ["ʰ", "", "ھ"],
  ["m", "म", "م"],
  ["n", "न ऩ ण ञ ङ \u0902 \u0901", "ن ں ݨ \u064b ا\u064b"],
  ["r", "र ऱ ऋ ॠ \u0943 \u0944", "ر"],
  ["l", "ल ळ ऴ ऌ ॡ \u0962 \u0963", "ل ݪ"],
  ["s", "स", "س ص ث"],
  ["ś", "श ष", "ش ݭ"],
  ["h", "ह", "ہ ح ۂ ^ھ"],
  ["gy", "ज्ञ", ""],
  ["mb", "\u0902ब", "نب"],
  ["mp", "\u0902प", ""],
  ["nb", "", "نب$"],
  ["sṭ", "", "^اسٹ"],
  ["nh", "", "نھ"],
  ["mh", "", "مھ"],

  // Within a word, one letter serves for y, ī, ē and ai, and one for v, ū, ō and au.
  ["", "अ \u093f \u0941 \u0946 \u094a \u094d \u0903", "ء ٴ"],
  ["ā", "आ ऑ ॲ \u093e \u0949", "ا آ أ ٱ ٲ ع \u0670 ی\u0670"],
  ["y", "य इ ई ए ऐ ऍ ऎ \u0940 \u0947 \u0948 \u0945", "ی ے ئ ۓ ێ ۍ ؠ إ ٳ"],
  ["v", "व उ ऊ ओ औ ऒ \u0942 \u094b \u094c", "و ؤ ۆ ۄ ئو"],
  ["yā", "\u093fआ", ""],
  ["yv", "\u093fओ", ""],
  ["vā", "\u0941आ", ""],
  ["vy", "\u0941ई \u0941ए", ""],
  ["avm", "ॐ", ""],

  // An alef or ain carries the vowel that starts a word.
  ["a", "^अ ^इ ^उ ^ॲ ^ऎ ^ऒ", "^ا ^ع ^أ ^إ ^ٱ ^ٳ"],
  ["ā", "", "^عا"],
  ["ay", "^ई ^ए ^ऐ ^ऍ", ""],
  ["av", "^ऊ ^ओ ^औ", ""],

  // At the end of a word short vowels are written as long ones, ī and ē differ, and h mostly stands for ā.
  ["ī", "\u0940$ \u093f$", "ی$"],
  ["ē", "\u0947$ \u0948$", "ے$"],
  ["v", "\u0941$", "وع$"],
  ["yī", "ई$ इ$", ""],
  ["yē", "ए$", "ۓ$"],
  ["vyī", "\u0941ई$", ""],
  ["vyē", "\u0941ए$", ""],
  ["ā", "ह$", "ہ$ ح$ ۂ$"],
  ["āh", "\u093eह$", "اہ$ اح$"],

  // Very common words that the rules would part, or confuse with others.
  ["aī", "^ई$", ""],
  ["aē", "^ए$ ^ऐ$", ""],
  ["kh", "^कि$ ^कह$", "^کہ$"],
  ["nh", "^न$", "^نہ$"],
  ["yh", "^यह$ ^ये$", "^یہ$"],
  ["vh", "^वह$ ^वे$ ^वो$", "^وہ$"],
];

const NUKTA = "\u093c";
const JOINERS = "\u200c\u200d";
/** Short vowels, the sign of a doubled consonant, and the like. */
const ARABIC_MARKS =
  "\u064c\u064d\u064e\u064f\u0650\u0651\u0652\u0653\u0654\u0655\u0656\u0657\u0658\u065a\u065b\u065f\u06e1\u06ea\u06ed";

/** Blessings and the mark of a pen name, which stand above a name and are no part of its spelling. */
const HONORIFICS = "\u0610\u0611\u0612\u0613\u0614";

/** These go first, so that they hide neither the end of a word nor a pair of letters. */
const simplify = characterReplacer({
  ...URDU_LETTERS,
  ...each(NUKTA + JOINERS + ARABIC_MARKS + HONORIFICS + TATWEEL, () => ""),
});

function parseSpelling(pattern: string, to: string): Spelling {
  return { from: pattern.replace(/[$^]/g, ""), to, atStart: pattern.startsWith("^"), atEnd: pattern.endsWith("$") };
}

/** The result takes NFC text. */
export function sharedRomanizer(ownLetters: ReadonlySet<number>): (text: string) => string {
  const letters = SPELLINGS.flatMap(([latin, ...scripts]) =>
    (scripts.join(" ").match(/\S+/g) ?? []).map((pattern) => parseSpelling(pattern, latin)),
  );
  const signs = Object.entries({ ...DEVANAGARI_SIGNS, ...PERSO_ARABIC_SIGNS }).map(([from, to]) => ({ from, to }));
  const inWords = new Uint8Array(0x10000);
  for (let unit = 0x0620; unit < 0x0980; unit++)
    inWords[unit] = Number(/[\p{L}\p{M}]/u.test(String.fromCharCode(unit)));
  for (const unit of ownLetters) inWords[unit] = 1;
  const respell = respeller([...letters, ...signs], { inWords, single: true });
  return (text) => respell(simplify(text));
}
