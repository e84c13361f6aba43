// The steps that need nothing but dictionaries.
import { writeCorpus } from "../../datasets/corpus.ts";
import { addCounts, countEach, countOf, formatCount } from "../../datasets/counts.ts";
import { EntryList } from "../../datasets/dictionary/entry-list.ts";
import { addCount } from "../../text/add-count.ts";
import { termKey } from "../../text/terms.ts";
import type { Step } from "../step.ts";
import { loadDictionary, type Offered, saveDictionary } from "./dictionary-files.ts";

export const invertStep: Step<"invert"> = {
  async run({ input, output }) {
    const { entries, offered } = await loadDictionary(input("dictionary"));
    const list = new EntryList();
    for (const { source, target, originalSource, originalTarget, ...rest } of entries) {
      list.add({
        ...rest,
        source: target,
        target: source,
        originalSource: originalTarget,
        originalTarget: originalSource,
      });
    }
    return saveDictionary(output, list, { offered });
  },
};

export const sensesStep: Step<"senses"> = {
  async run({ input, output }) {
    const { entries, offered } = await loadDictionary(input("dictionary"));
    const headwords = entries.map(({ source }) => termKey(source));
    const senses = new Map<string, number>();
    for (const headword of headwords) addCount(senses, headword);
    const list = new EntryList();
    entries.forEach((entry, index) => {
      if (senses.get(headwords[index]!) === 1) list.add(entry);
      else list.drop(entry, "several-senses");
    });
    return saveDictionary(output, list, { offered, remedy: "Every headword has several translations." });
  },
};

export const mergeStep: Step<"merge"> = {
  async run({ inputs, options, output }) {
    const list = new EntryList();
    const offers: Offered[] = [];
    for (const [index, folder] of inputs("dictionaries").entries()) {
      const name = options.names[index]!;
      const { entries, offered } = await loadDictionary(folder);
      offers.push(...Object.entries(offered).map(([source, count]) => ({ [source || name]: count })));
      for (const entry of entries) list.add({ ...entry, corpus: entry.corpus ?? name });
    }
    const offered = addCounts(offers);
    const summary = await saveDictionary(output, list, { offered });

    const [kept, repeated] = [list.entries, list.dropped].map(
      (entries) => new Map(Object.entries(countEach(entries.map(({ corpus }) => corpus)))),
    );
    const sources = Object.entries(offered).map(([name, total]) => {
      const after = kept!.get(name) ?? 0;
      return [name, { total, before: after + (repeated!.get(name) ?? 0), after }] as const;
    });
    const shares = sources.map(([name, { total, after }]) => `${name} ${formatCount(after)} of ${formatCount(total)}`);
    return { ...summary, text: `${summary.text}: ${shares.join(", ")}`, byCorpus: Object.fromEntries(sources) };
  },
};

export const entriesStep: Step<"entries"> = {
  async run({ input, output }) {
    const { entries } = await loadDictionary(input("dictionary"));
    // An entry's original is its whole cell, with the other senses.
    const pairs = entries.map((entry) => ({ ...entry, originalSource: entry.source, originalTarget: entry.target }));
    const rows = await writeCorpus(output("corpus"), [pairs]);
    return { text: countOf(rows, "row"), rows };
  },
};
