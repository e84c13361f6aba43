import { rawRow } from "../../datasets/corpus.ts";
import { EntryList, mostTranslations } from "../../datasets/dictionary/entry-list.ts";
import { readDictionaryFiles } from "../../datasets/dictionary/files.ts";
import { senseSplitter } from "../../datasets/dictionary/senses.ts";
import { normalizeWordClass } from "../../datasets/dictionary/word-class.ts";
import type { EntryRow } from "../../datasets/formats/format.ts";
import { tracked } from "../../datasets/job.ts";
import type { Step } from "../step.ts";
import { countEntries, saveDictionary } from "./dictionary-files.ts";

const mayHoldSenses = /[,/，、،]/;

export const dictionaryStep: Step<"dictionary"> = {
  async run(context) {
    const { files, options, output } = context;
    const list = new EntryList();
    const sensesIn = senseSplitter(options.separators);
    const add = ({ reason, ...row }: EntryRow) => {
      const entry = { ...row, corpus: undefined, wordClass: normalizeWordClass(row.wordClass) };
      if (reason) return list.drop(entry, reason);
      const [sources, targets] = [sensesIn(row.source), sensesIn(row.target)];
      if (sources.length * targets.length > mostTranslations) return list.drop(entry, "too-many-senses");
      for (const source of sources) for (const target of targets) list.add({ ...entry, source, target });
    };

    const notes: string[] = [];
    if (options.entries) {
      options.entries.forEach(([source, target, wordClass], index) => {
        add({ ...rawRow(source, target, `entries:${index + 1}`), wordClass: wordClass ?? undefined });
      });
    } else {
      const batches = readDictionaryFiles(files, options, (remark) => notes.push(remark));
      for await (const batch of tracked(context, batches)) batch.forEach(add);
    }

    const summary = await saveDictionary(output, list, { remedy: "Each entry needs a term in both languages." });
    const { entries } = list;
    const doubtful = entries.filter(({ source, target }) => mayHoldSenses.test(source + target)).length;
    if (doubtful > entries.length / 100 && !options.separators.some((separator) => mayHoldSenses.test(separator))) {
      notes.push(`a comma or slash is in ${countEntries(doubtful)}: if it divides senses, add it to "separators"`);
    }
    return { ...summary, text: [summary.text, ...notes].join("; ") };
  },
};
