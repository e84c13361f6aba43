// Finds listed terms in running text. A term is whole words; in a script without spaces, whole characters or syllables.
import { lettersBut } from "./patterns.ts";

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTERS = lettersBut(UNSPACED);
// The Tibetan tsheg only divides, as a space does.
const UNIT = new RegExp(String.raw`${LETTERS}|[^\s\u0f0b\u0f0c]\p{M}*`, "gu");

const fold = (unit: string) => unit.normalize("NFC").toLowerCase();

/** Equal for two spellings that match the same text. */
export function termKey(term: string): string {
  return (term.match(UNIT) ?? []).map(fold).join(" ");
}

export interface TermMatch<Value> {
  /** UTF-16 offsets into the text. */
  start: number;
  end: number;
  /** One for each listed term of this spelling, in the list's order. */
  values: Value[];
}

/** Ignores case and spacing. */
export class TermFinder<Value> {
  /** The start of a longer term has an empty list. */
  readonly #byKey = new Map<string, Value[]>();

  constructor(terms: Iterable<readonly [term: string, value: Value]>) {
    for (const [term, value] of terms) {
      const key = termKey(term);
      if (key === "") continue;
      for (let space = key.indexOf(" "); space >= 0; space = key.indexOf(" ", space + 1)) {
        if (!this.#byKey.has(key.slice(0, space))) this.#byKey.set(key.slice(0, space), []);
      }
      const values = this.#byKey.get(key);
      if (values) values.push(value);
      else this.#byKey.set(key, [value]);
    }
  }

  /** Every match, overlapping ones too: by start, and the longer first. */
  findAll(text: string): TermMatch<Value>[] {
    const units = [...text.matchAll(UNIT)];
    const folded = units.map(([unit]) => fold(unit));
    return units.flatMap(({ index: start }, first) => {
      const matches: TermMatch<Value>[] = [];
      for (let last = first, key = folded[first]!; last < units.length; key += ` ${folded[++last]}`) {
        const values = this.#byKey.get(key);
        if (!values) break;
        if (values.length > 0) matches.unshift({ start, end: units[last]!.index + units[last]![0].length, values });
      }
      return matches;
    });
  }

  /** From left to right the longest of those that `accept` takes, without overlaps. */
  find(text: string, accept: (match: TermMatch<Value>) => boolean = () => true): TermMatch<Value>[] {
    let end = 0;
    return this.findAll(text).filter((match) => {
      if (match.start < end || !accept(match)) return false;
      end = match.end;
      return true;
    });
  }
}
