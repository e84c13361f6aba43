import { listParts, rawRow, writeCorpus } from "../../datasets/corpus.ts";
import { formatCount } from "../../datasets/counts.ts";
import { type Entry, readEntries, readStoredEntries } from "../../datasets/dictionary/entries.ts";
import { EntryList, mostTranslations } from "../../datasets/dictionary/entry-list.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { checkWasRun, readTranslations } from "../../evaluation/translations.ts";
import { termKey } from "../../text/terms.ts";
import type { Step } from "../step.ts";
import { readSources } from "./baseline-files.ts";
import { loadDictionary, saveDictionary } from "./dictionary-files.ts";

/** A dictionary's distinct translations, as a corpus for a system to translate further. */
export const glossesStep: Step<"glosses"> = {
  async run({ input, output }) {
    const byGloss = groupBy(await readStoredEntries(input("dictionary")), ({ target }) => termKey(target));
    const glosses = [...byGloss.values()].map(([first]) => rawRow(first!.target, "", first!.origin));
    const rows = await writeCorpus(output("corpus"), [glosses]);
    return { text: `${formatCount(rows)} to translate`, rows };
  },
};

const fullStop = /\s*[.。।۔]$/;

async function translatedGlosses(corpus: string, translations: string): Promise<Entry[]> {
  checkWasRun(translations);
  const texts = await readTranslations(listParts(translations));
  // A system that learnt from sentences ends a single word as one.
  return (await readSources(corpus)).map((source, row) => ({
    source,
    target: fullStop.test(source) ? texts[row]! : texts[row]!.trim().replace(fullStop, ""),
  }));
}

export const pivotStep: Step<"pivot"> = {
  async run({ input, inputs, output }) {
    const [through] = inputs("through");
    const second = through
      ? await readEntries(through)
      : await translatedGlosses(input("glosses"), input("translations"));
    const byGloss = groupBy(second, ({ source }) => termKey(source));
    const { entries, offered } = await loadDictionary(input("dictionary"));
    const list = new EntryList();
    for (const entry of entries) {
      const found = byGloss.get(termKey(entry.target)) ?? [];
      const fitting = found.filter(({ wordClass }) => !wordClass || !entry.wordClass || wordClass === entry.wordClass);
      if (fitting.length === 0) list.drop(entry, found.length > 0 ? "other-word-class" : "no-translation");
      else if (fitting.length > mostTranslations) list.drop(entry, "too-many-senses");
      else {
        for (const { target, wordClass } of fitting)
          list.add({ ...entry, target, wordClass: entry.wordClass ?? wordClass });
      }
    }
    const remedy = through ? "The two must spell the language between them alike." : "The system wrote nothing.";
    return saveDictionary(output, list, { offered, remedy });
  },
};
