// Finds the held-out sentences that a row gives away. `split`, `exclude` and `compare` all match through this.

import type { Texts } from "../corpus.ts";
import { foldToUnits, formsOf, sentencesOf } from "./fold.ts";
import { GramFilter } from "./gram-filter.ts";

/** Folded letters, about seven English words, from which one text inside another is a leak and not chance. */
export const longFragment = 30;

/** Long enough to be rare. */
const gramLength = 20;

/** Every long fragment of a sentence has a whole gram that starts at a multiple of this. */
const stride = longFragment - gramLength + 1;

interface Tail {
  text: string;
  sentence: string;
}

/**
 * Holds the held-out text in memory, and takes time linear in the text checked against it. A table of gram hashes
 * rules out nearly every position; the rest are looked up in sorted lists, which templated text does not slow.
 */
export class HeldOut {
  readonly sentences: ReadonlySet<string>;
  readonly #long: Tail[] = [];
  /** Each long sentence from every `stride`th letter on. */
  readonly #tails: Tail[] = [];
  readonly #startsLong: GramFilter;
  readonly #startsTail: GramFilter;
  readonly #short: GramFilter;

  constructor(rows: readonly Texts[]) {
    this.sentences = new Set(rows.flatMap(sentencesOf));
    for (const sentence of this.sentences) {
      if (sentence.length < longFragment) continue;
      this.#long.push({ text: sentence, sentence });
      for (let start = 0; start + gramLength <= sentence.length; start += stride) {
        this.#tails.push({ text: sentence.slice(start), sentence });
      }
    }
    const textOf = ({ text }: Tail) => text;
    const short = [...this.sentences].filter(({ length }) => length < longFragment);
    this.#startsLong = new GramFilter(this.#long.sort(byText).map(textOf), longFragment);
    this.#startsTail = new GramFilter(this.#tails.sort(byText).map(textOf), gramLength);
    this.#short = new GramFilter(short, longFragment);
  }

  isRepeatedBy(row: Texts): boolean {
    return formsOf(row).some((form) => this.#matches(form)?.next().done === false);
  }

  /** The folded held-out sentences that equal one of the row's, lie inside one, or hold one. Some may come twice. */
  repeatedBy(row: Texts): string[] {
    return formsOf(row).flatMap((form) => [...(this.#matches(form) ?? [])]);
  }

  /** Nothing, for the many sentences that the filters rule out. */
  #matches(form: string): Generator<string> | undefined {
    const folded = foldToUnits(form);
    if (folded.length < longFragment) {
      return this.#short.mayHave(folded) ? this.#equalTo(folded.toString()) : undefined;
    }
    const longStarts = this.#startsLong.hits(folded, folded.length - longFragment);
    const tailStarts = this.#startsTail.hits(folded, stride - 1);
    return longStarts || tailStarts ? this.#overlapping(folded.toString(), longStarts, tailStarts) : undefined;
  }

  *#equalTo(text: string): Generator<string> {
    if (this.sentences.has(text)) yield text;
  }

  *#overlapping(text: string, longStarts: number[] = [], tailStarts: number[] = []): Generator<string> {
    for (const start of longStarts) yield* this.#prefixesOf(text.slice(start));
    for (const start of tailStarts) yield* this.#holders(text, start);
  }

  *#prefixesOf(text: string): Generator<string> {
    for (let rest = text; rest.length >= longFragment; ) {
      const index = firstNotBefore(this.#long, rest);
      if (this.#long[index]?.text === rest) yield rest;
      // Any shorter prefix sorts before `rest`, and so is also a prefix of the entry just before it.
      rest = rest.slice(0, commonLength(rest, this.#long[index - 1]?.text ?? ""));
    }
  }

  /** Sentences that hold `text`, with a tail starting at its letter `start`. */
  *#holders(text: string, start: number): Generator<string> {
    const rest = text.slice(start);
    for (let index = firstNotBefore(this.#tails, rest); this.#tails[index]?.text.startsWith(rest); index++) {
      const { sentence, text: tail } = this.#tails[index]!;
      const offset = sentence.length - tail.length - start;
      if (offset >= 0 && sentence.startsWith(text, offset)) yield sentence;
    }
  }
}

const byText = (a: Tail, b: Tail) => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0);

function firstNotBefore(sorted: readonly Tail[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]!.text < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

function commonLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
