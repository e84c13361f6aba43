import type { InduceOptions } from "../../plan/steps/dictionary-and-text.ts";
import { seededRandom } from "../../tensor/random.ts";
import { rawRow } from "../corpus.ts";
import { groupBy } from "../group-by.ts";
import type { LearntEntry } from "../word-alignment/lexicon.ts";
import { EntryList } from "./entry-list.ts";

const hasLetter = /\p{L}/u;

function faultOf({ source, target, links, probability }: LearntEntry, options: InduceOptions): string | undefined {
  if (probability <= options.threshold) return "improbable";
  if (links < options.minCount) return "rare";
  return hasLetter.test(source) && hasLetter.test(target) ? undefined : "number";
}

/** Chooses among the pairs of words that were ever aligned. The most often aligned come first. */
export function chooseEntries(lexicon: readonly LearntEntry[], options: InduceOptions): EntryList {
  const { choose, seed } = options;
  const good = lexicon.filter((entry) => !faultOf(entry, options)).sort((a, b) => b.probability - a.probability);
  const chosen = new Set(
    [...groupBy(good, ({ source }) => source).values()].flatMap((rivals, word) =>
      choose === "all" ? rivals : rivals[choose === "random" ? seededRandom(seed, word)(rivals.length) : 0]!,
    ),
  );
  const list = new EntryList();
  for (const entry of lexicon.toSorted((a, b) => b.links - a.links)) {
    const row = rawRow(
      entry.spelling,
      entry.target,
      `links: ${entry.links}, probability: ${entry.probability.toFixed(2)}`,
    );
    if (chosen.has(entry)) list.add(row);
    else list.drop(row, faultOf(entry, options) ?? "not-chosen");
  }
  return list;
}
