import type { Entry } from "../../datasets/dictionary/entries.ts";
import { TermList } from "../terms/term-list.ts";

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Terms come first, since a standard term may have one of the letters. Letters go in one pass, the longest first. */
export function varietyWriter(terms: readonly Entry[], letters: Record<string, string>): (text: string) => string {
  const list = new TermList(terms);
  const longestFirst = Object.keys(letters).sort((a, b) => b.length - a.length);
  const anyLetter = new RegExp(longestFirst.map(escaped).join("|") || "(?!)", "g");
  return (text) => list.swap(text, "standard").replace(anyLetter, (letter) => letters[letter]!);
}
