// The senses in one cell.
import { anyOf } from "../../text/patterns.ts";

const BRACKETED = String.raw`\([^()]*\)|（[^（）]*）|\[[^[\]]*\]`;
/** "1. " or "1) " at the start, or ①. Only then do later numbers divide. */
const NUMBERED = /^\s*(?:\(?1[.)]\s|①)/;
const NUMBER = /(?:^|\s)\(?\d{1,2}[.)]\s|[①-⑳]/;

/** Separators inside brackets divide nothing. There is always at least one sense, which may be empty. */
export function senseSplitter(separators: readonly string[]): (cell: string) => string[] {
  if (separators.length === 0) return (cell) => [cell];
  const pattern = new RegExp(`(${anyOf(separators)})|${BRACKETED}`, "g");
  const divide = (text: string) => {
    const senses: string[] = [];
    let start = 0;
    for (const match of text.matchAll(pattern)) {
      if (match[1] === undefined) continue;
      senses.push(text.slice(start, match.index));
      start = match.index + match[0].length;
    }
    return [...senses, text.slice(start)];
  };
  return (cell) => {
    const senses = (NUMBERED.test(cell) ? cell.split(NUMBER) : [cell]).flatMap(divide).filter((sense) => sense.trim());
    return senses.length > 0 ? senses : [""];
  };
}
