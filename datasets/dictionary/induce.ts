import type { InduceOptions } from "../../plan/steps/dictionary-and-text.ts";
import { seededRandom } from "../../tensor/random.ts";
import type { LearntEntry } from "../alignment/lexicon.ts";
import { rawRow } from "../corpus.ts";
import { groupBy } from "../group-by.ts";
import { EntryList } from "./entry-list.ts";

const hasLetter = /\p{L}/u;

function faultOf(entry: LearntEntry, { threshold, minCount, mutual }: InduceOptions): string | undefined {
  const { source, target, links, probability, targetCount } = entry;
  if (probability <= threshold) return "improbable";
  if (links < minCount) return "rare";
  if (mutual && links / targetCount <= threshold) return "not-mutual";
  return hasLetter.test(source) && hasLetter.test(target) ? undefined : "number";
}

/** Chooses a dictionary's entries among the pairs of words that were ever aligned. */
export function chooseEntries(lexicon: readonly LearntEntry[], options: InduceOptions): EntryList {
  const list = new EntryList();
  const rowOf = ({ spelling, target, links, probability }: LearntEntry) =>
    rawRow(spelling, target, `links: ${links}, probability: ${probability.toFixed(2)}`);
  [...groupBy(lexicon, ({ source }) => source).values()].forEach((candidates, word) => {
    const good = candidates.filter((entry) => !faultOf(entry, options)).sort((a, b) => b.probability - a.probability);
    const place = options.choose === "random" && good.length > 1 ? seededRandom(options.seed, word)(good.length) : 0;
    const chosen = options.choose === "all" ? good : good.slice(place, place + 1);
    for (const entry of chosen) list.add(rowOf(entry));
    for (const entry of candidates) {
      if (!chosen.includes(entry)) list.drop(rowOf(entry), faultOf(entry, options) ?? "not-chosen");
    }
  });
  return list;
}
