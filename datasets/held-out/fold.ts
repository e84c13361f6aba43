// When two sentences count as the same, for keeping held-out text out of training.

import { widen } from "../../text/length.ts";
import { Units } from "../../text/units.ts";
import type { Texts } from "../corpus.ts";

// Tatweel and variation selectors pass for a letter and for marks, but only change how text is drawn.
const ignored = /[^\p{L}\p{M}\p{N}]|[\u0640\p{Variation_Selector}]/u;

/** Through lower case to upper, which also joins ß with ss and the two sigmas. */
const foldCharacter = (character: string) =>
  ignored.test(character) ? "" : widen(character.toLowerCase().toUpperCase());

// Looking characters up is several times faster than running Unicode expressions over each sentence.
const foldedByCodePoint = new Map<number, string>();
/** For the characters met so far that fold to one unit, or to `nothing`. */
const foldedByUnit = new Uint16Array(0x10000);
const nothing = 1;
const maxGrowth = 9;
const folded = new Units();

function foldSlowly(codePoint: number): string {
  let text = foldedByCodePoint.get(codePoint);
  if (text === undefined) {
    text = foldCharacter(String.fromCodePoint(codePoint));
    foldedByCodePoint.set(codePoint, text);
    const isWhole = codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= 0xffff);
    if (isWhole && text.length <= 1) foldedByUnit[codePoint] = text ? text.charCodeAt(0) : nothing;
  }
  return text;
}

/** `fold`, without making a string. The next call overwrites the result. */
export function foldToUnits(text: string): Units {
  const plain = text.normalize("NFKC");
  const units = folded.reserve(plain.length * maxGrowth);
  let length = 0;
  for (let index = 0; index < plain.length; index++) {
    const unit = foldedByUnit[plain.charCodeAt(index)]!;
    if (unit !== 0) {
      units[length] = unit;
      length += +(unit !== nothing);
      continue;
    }
    const codePoint = plain.codePointAt(index)!;
    if (codePoint > 0xffff) index++;
    const letters = foldSlowly(codePoint);
    for (let letter = 0; letter < letters.length; letter++) units[length++] = letters.charCodeAt(letter);
  }
  folded.length = length;
  return length > 0 ? folded : folded.set(plain.replace(/\s+/g, ""));
}

/** A sentence without its case, punctuation, spacing and Unicode form. One of symbols alone keeps them. */
export function fold(text: string): string {
  return foldToUnits(text).toString();
}

/** Both sides, as read and as rewritten, since either form can give a test row away. */
export function formsOf(row: Texts): string[] {
  const forms = [row.source, row.target];
  if (row.originalSource !== row.source) forms.push(row.originalSource);
  if (row.originalTarget !== row.target) forms.push(row.originalTarget);
  return forms;
}

/** A row's distinct folded sentences. */
export function sentencesOf(row: Texts): string[] {
  return [...new Set(formsOf(row).map(fold))].filter((sentence) => sentence !== "");
}
