// Which entries of a bilingual dictionary a pair of sentences holds.

import { countRows, originalOf, readRows, type Texts, textColumns } from "../../datasets/corpus.ts";
import type { Entry } from "../../datasets/dictionary/entries.ts";
import { type Job, tracked } from "../../datasets/job.ts";
import type { SideName } from "../../plan/handles.ts";
import { formsOfTerm } from "../../text/term-forms.ts";
import { TermFinder, termKey } from "../../text/terms.ts";

/** A term counts wherever it stands, also inside a longer one. `reversed` is for text against the entries' direction. */
export class Glossary<Item extends Entry> {
  readonly #finders: Record<SideName, TermFinder<Item>>;

  constructor(entries: readonly Item[], reversed: boolean) {
    const finderOf = (side: SideName) =>
      new TermFinder(entries.flatMap((entry) => formsOfTerm(entry[side]).map((form) => [form, entry] as const)));
    const [source, target] = [finderOf("source"), finderOf("target")];
    this.#finders = reversed ? { source: target, target: source } : { source, target };
  }

  /** The entries that a text on this side of a pair holds. */
  in(side: SideName, ...texts: string[]): Set<Item> {
    return new Set(texts.flatMap((text) => this.#finders[side].findAll(text).flatMap(({ values }) => values)));
  }

  onBothSides(row: Texts): Item[] {
    const inSource = this.#inRow("source", row);
    return inSource.size === 0 ? [] : [...this.#inRow("target", row)].filter((entry) => inSource.has(entry));
  }

  onEitherSide(row: Texts): Item[] {
    return [...new Set([...this.#inRow("source", row), ...this.#inRow("target", row)])];
  }

  /** Normalisation may bring a term to light, and transliteration hides it. */
  #inRow(side: SideName, row: Texts): Set<Item> {
    return this.in(side, ...new Set([row[originalOf[side]], row[side]]));
  }
}

export const keyOfTerm = (term: string) => termKey(formsOfTerm(term)[0]!);

/** Of entries that match the same text, the first. */
export function distinctEntries<Item extends Entry>(entries: readonly Item[]): Item[] {
  const keys = new Set<string>();
  return entries.filter(
    ({ source, target }) => keys.size < keys.add(`${keyOfTerm(source)}\t${keyOfTerm(target)}`).size,
  );
}

export async function* trainingRows(job: Job, corpus: string): AsyncGenerator<Texts> {
  for await (const batch of tracked(job, readRows(corpus, textColumns), await countRows(corpus))) yield* batch;
}

/** For each entry, the pairs of these corpora that hold it. */
export async function countPairs<Item extends Entry>(
  job: Job,
  entries: readonly Item[],
  { corpora, reversed }: { corpora: string[]; reversed: boolean[] },
  where: "onBothSides" | "onEitherSide",
): Promise<Map<Item, number>> {
  const counts = new Map(entries.map((entry) => [entry, 0]));
  for (const [index, corpus] of corpora.entries()) {
    const glossary = new Glossary(entries, reversed[index]!);
    for await (const row of trainingRows(job, corpus)) {
      for (const entry of glossary[where](row)) counts.set(entry, counts.get(entry)! + 1);
    }
  }
  return counts;
}

export const noTermsInTest =
  "no test pair has an entry's two sides in its source and its reference. Check that the dictionary is in the test " +
  "set's script and spelling.";
