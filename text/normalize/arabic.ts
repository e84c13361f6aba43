import { characterReplacer, each } from "./replace.ts";

/** What Arabic and Persian keyboards give for letters that Urdu encodes otherwise. */
export const URDU_LETTERS: Readonly<Record<string, string>> = {
  "\u0643": "\u06a9", // kaf
  "\u064a": "\u06cc", // yeh
  "\u0649": "\u06cc", // alef maksura
  "\u0647": "\u06c1", // heh
  "\u0629": "\u06c3", // teh marbuta
  "\u06c0": "\u06c2", // heh with hamza
};

export const TATWEEL = "\u0640";

const DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069";
const PRESENTATION_FORMS = /[\ufb50-\ufdff\ufe70-\ufefc]+/g;

const replaceVariants = characterReplacer({ ...URDU_LETTERS, ...each(TATWEEL + DIRECTION_MARKS, () => "") });

export function unifyArabicVariants(text: string): string {
  return replaceVariants(text.replace(PRESENTATION_FORMS, (forms) => forms.normalize("NFKC")));
}
