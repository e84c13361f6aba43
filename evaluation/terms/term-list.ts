// A variety's words and the standard language's, found in text and swapped for each other.
import type { Entry } from "../../datasets/dictionary/entries.ts";
import { TermFinder, termKey } from "../../text/terms.ts";

export type Usage = "variety" | "standard";

/** A variety term, with the first standard word that is listed for it. */
export type Term = Record<Usage, string>;

interface Listing extends Term {
  usage: Usage;
  /** The same object for all entries of one variety term. */
  term: Term;
}

export interface Occurrence extends Listing {
  start: number;
  end: number;
}

/** The longest term of either usage wins, so a word inside a longer listed phrase is left alone. */
export class TermList {
  readonly #finder: TermFinder<Listing>;

  constructor(entries: readonly Entry[]) {
    const terms = new Map<string, Term>();
    const listings = entries.flatMap(({ source: variety, target: standard }) => {
      const key = termKey(variety);
      if (key === termKey(standard)) return [];
      if (!terms.has(key)) terms.set(key, { variety, standard });
      return (["variety", "standard"] as const).map((usage) => ({ usage, variety, standard, term: terms.get(key)! }));
    });
    this.#finder = new TermFinder(listings.map((listing) => [listing[listing.usage], listing] as const));
  }

  /** Each with the first entry that lists it. */
  find(text: string, usage: Usage): Occurrence[] {
    return this.#finder.find(text).flatMap(({ start, end, values }) => {
      const listing = values.find((value) => value.usage === usage);
      return listing ? { ...listing, start, end } : [];
    });
  }

  /** How a text puts the term of this name. Any of its standard words counts, unless the text has the variety's too. */
  usageOf(variety: string, text: string): Usage | "neither" {
    const found = this.#finder
      .find(text)
      .flatMap(({ values }) => values.filter((value) => value.term.variety === variety));
    return (["variety", "standard"] as const).find((usage) => found.some((own) => own.usage === usage)) ?? "neither";
  }

  /** The text with its terms of one usage in the other. */
  swap(text: string, from: Usage, only: (term: Term) => boolean = () => true): string {
    let [swapped, done] = ["", 0];
    for (const found of this.find(text, from).filter(({ term }) => only(term))) {
      const replacement = found[from === "variety" ? "standard" : "variety"];
      swapped += text.slice(done, found.start) + inCaseOf(text.slice(found.start, found.end), found[from], replacement);
      done = found.end;
    }
    return swapped + text.slice(done);
  }
}

const startsUpper = (text: string) => /^[\p{Lu}\p{Lt}]/u.test(text);

/** The replacement departs from its listed case as the text departs from the listed term's. */
function inCaseOf(found: string, listed: string, replacement: string): string {
  if (found !== listed && /\p{Lu}.*\p{Lu}/u.test(found) && !/\p{Ll}/u.test(found)) return replacement.toUpperCase();
  if (startsUpper(found) === startsUpper(listed)) return replacement;
  return startsUpper(found) ? replacement.replace(/^./u, (first) => first.toUpperCase()) : replacement.toLowerCase();
}
