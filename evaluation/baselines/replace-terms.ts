import type { Entry } from "../../datasets/dictionary/entries.ts";
import { anyOf } from "../../text/patterns.ts";
import { TermList } from "../terms/term-list.ts";

/** Terms come first, since a standard term may have one of the letters. Letters go in one pass, the longest first. */
export function varietyWriter(terms: readonly Entry[], letters: Record<string, string>): (text: string) => string {
  const list = new TermList(terms);
  const anyLetter = new RegExp(anyOf(Object.keys(letters)), "g");
  return (text) => list.swap(text, "standard").replace(anyLetter, (letter) => letters[letter]!);
}
