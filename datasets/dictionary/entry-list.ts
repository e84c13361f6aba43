import { compilePipeline } from "../../text/pipeline.ts";
import { termKey } from "../../text/terms.ts";
import type { StoredEntry } from "./entries.ts";

/** In characters, on either side. What is longer is an explanation, and no term. */
const longestEntry = 300;

/** The most entries that one row, or one entry in a pivot, may turn into. */
export const mostTranslations = 200;

/** Changes nothing that a reader would see. */
export const normalizeText = compilePipeline([{ kind: "normalize", language: "und", rules: [] }]);

/** Tibetan dictionaries end a headword with a tsheg or a shad, which running text does not repeat. */
const isClosing = (character: string) => " \u0f0b\u0f0c\u0f0d\u0f0e".includes(character);

function normalizeTerm(term: string): string {
  const text = normalizeText(term);
  let end = text.length;
  while (end > 0 && isClosing(text[end - 1]!)) end--;
  return text.slice(0, end).trimStart();
}

/** A dictionary in the making. It normalises what is added, and keeps the first of those that match the same text. */
export class EntryList {
  readonly dropped: (StoredEntry & { reason: string })[] = [];
  private readonly byKey = new Map<string, StoredEntry>();

  get entries(): StoredEntry[] {
    return [...this.byKey.values()];
  }

  add(given: StoredEntry): void {
    const entry = { ...given, source: normalizeTerm(given.source), target: normalizeTerm(given.target) };
    const { source, target } = entry;
    if (source === "" || target === "") this.drop(entry, "empty");
    else if (Math.max(source.length, target.length) > longestEntry) this.drop(entry, "too-long");
    else {
      const key = `${termKey(source)}\t${termKey(target)}`;
      const earlier = this.byKey.get(key);
      if (earlier) {
        earlier.wordClass ??= entry.wordClass;
        this.drop(entry, "duplicate");
      } else this.byKey.set(key, entry);
    }
  }

  drop(entry: StoredEntry, reason: string): void {
    this.dropped.push({ ...entry, reason });
  }
}
