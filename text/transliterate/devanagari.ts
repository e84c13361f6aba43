// ISO 15919, with its strict nasalisation option: anusvara is always ṁ.
import { digitsFrom, row, tableOf, unitAt } from "./table.ts";
import { TextBuffer } from "./text-buffer.ts";

const CONSONANTS = tableOf({
  ...row("कखगघङ", "k kh g gh ṅ"),
  ...row("चछजझञ", "c ch j jh ñ"),
  ...row("टठडढण", "ṭ ṭh ḍ ḍh ṇ"),
  ...row("तथदधन", "t th d dh n"),
  ...row("पफबभम", "p ph b bh m"),
  ...row("यरलळव", "y r l ḷ v"),
  ...row("शषसह", "ś ṣ s h"),
  // The three letters with a nukta that NFC composes.
  ...row("\u0929\u0931\u0934", "ṉ ṟ ḻ"),
});

const BEFORE_NUKTA = tableOf(row("कखगजझडढफय", "q k͟h ġ z ž ṛ ṛh f ẏ"));

const VOWELS = "ā i ī u ū r̥ r̥̄ l̥ l̥̄ ê e ē ai ô o ō au";

const VOWEL_SIGNS = tableOf({
  ...row(
    "\u093e\u093f\u0940\u0941\u0942\u0943\u0944\u0962\u0963\u0945\u0946\u0947\u0948\u0949\u094a\u094b\u094c",
    VOWELS,
  ),
  "\u094d": "", // virama
});

export const SIGNS = { ...row("ऽ।॥॰", "’ . .. ."), ...digitsFrom(0x0966) };

const OTHERS = tableOf({
  ...row("अआइईउऊऋॠऌॡऍऎएऐऑऒओऔ", `a ${VOWELS}`),
  ...row("\u0901\u0902\u0903", "m̐ ṁ ḥ"),
  ...row("ॲॐ", "ê ōṁ"),
  ...SIGNS,
});

const NUKTA = 0x093c;
const HA = 0x0939;
const SHORT_A = 0x0905;
const SHORT_I = 0x0907;
const SHORT_U = 0x0909;
const ASPIRABLE = /^[kgcjṭḍtdpbṛ]$/;

const formsDiphthong = (code: number) => code === SHORT_I || code === SHORT_U;
const isJoiner = (code: number) => code === 0x200c || code === 0x200d;

const latin = new TextBuffer();

/** Takes NFC text. */
export function romanizeDevanagari(text: string): string {
  for (let index = 0; index < text.length; ) {
    const code = text.charCodeAt(index++);
    let consonant = CONSONANTS[code];
    if (consonant === undefined) {
      const spelling = OTHERS[code] ?? VOWEL_SIGNS[code];
      if (spelling === undefined) latin.addUnit(code);
      else latin.add(spelling);
      if (code === SHORT_A && formsDiphthong(unitAt(text, index))) latin.add(":");
      continue;
    }
    // A nukta that the standard does not know passes through, as a joiner does.
    let attached = "";
    for (let next = unitAt(text, index); next === NUKTA || isJoiner(next); next = unitAt(text, ++index)) {
      if (next === NUKTA && BEFORE_NUKTA[code]) consonant = BEFORE_NUKTA[code];
      else attached += text[index];
    }
    const sign = VOWEL_SIGNS[unitAt(text, index)];
    if (sign !== undefined) index++;
    latin.add(consonant);
    latin.add(attached);
    latin.add(sign ?? "a");
    if (wouldReadAsOne(consonant, sign, unitAt(text, index))) latin.add(":");
  }
  return latin.take();
}

/** The standard puts a colon between a + i, a + u or k + h, to tell them from the single letters ai, au and kh. */
function wouldReadAsOne(consonant: string, sign: string | undefined, next: number): boolean {
  if (sign === undefined) return formsDiphthong(next);
  return sign === "" && next === HA && ASPIRABLE.test(consonant);
}
