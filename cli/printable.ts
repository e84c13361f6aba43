// Text from files must not steer the terminal, or reorder what is shown around it.
import { shorten } from "../report/format.ts";

const unsafe = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Shows control characters as escapes, which are also valid inside a JSON string. */
export const printable = (text: string) =>
  text.replace(unsafe, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const printableLines = (text: string) => text.split("\n").map(printable).join("\n");

export const excerpt = (text: string, length = 100) => printable(shorten(text, length));
