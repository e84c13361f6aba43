import { TATWEEL, URDU_LETTERS } from "../normalize/arabic.ts";
import { LETTERS, SIGNS } from "./perso-arabic-letters.ts";
import { tableOf, unitAt } from "./table.ts";
import { TextBuffer } from "./text-buffer.ts";

const variants = Object.entries(URDU_LETTERS).map(([variant, letter]) => [variant, LETTERS[letter]]);
const LETTER_TABLE = tableOf({ ...LETTERS, ...Object.fromEntries(variants) });
const OTHERS = tableOf(SIGNS);

const isUnmappedLetter = (code: number) => code >= 0x0610 && code <= 0x08ff && OTHERS[code] === undefined;

const ASPIRABLE = new Set("bptṭjcdḍṛkg");

/** Six letters are spelt by their place, to look as Hindi does. The place still tells which letter it was. */
function inContext(previous: string | undefined, letter: string, next: string | undefined): string {
  switch (letter) {
    case "ā":
      return previous === undefined ? "a" : letter;
    case "â":
      return previous === undefined ? "ā" : letter;
    case "ō":
      return previous === undefined || next === "ā" ? "v" : letter;
    case "ī":
      return previous === undefined || next === "ā" ? "y" : letter;
    case "ʰ":
      return previous !== undefined && ASPIRABLE.has(previous) ? "h" : letter;
    case "h":
      return previous !== undefined && ASPIRABLE.has(previous) ? "ẖ" : letter;
    default:
      return letter;
  }
}

const latin = new TextBuffer();

/** Takes NFC text. Vowels that are not written are not supplied. */
export function romanizePersoArabic(written: string, ownLetters: ReadonlySet<number>): string {
  const text = written.replaceAll(TATWEEL, "");
  let previous: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const letter = LETTER_TABLE[code];
    const spelling =
      letter === undefined ? OTHERS[code] : inContext(previous, letter, LETTER_TABLE[unitAt(text, index + 1)]);
    if (spelling === undefined) latin.addUnit(code);
    else latin.add(spelling);
    previous = letter ?? (isUnmappedLetter(code) || ownLetters.has(code) ? text[index] : undefined);
  }
  return latin.take();
}
