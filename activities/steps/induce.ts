import { countRows, readRows } from "../../datasets/corpus.ts";
import { normalizeText } from "../../datasets/dictionary/entry-list.ts";
import { chooseEntries } from "../../datasets/dictionary/induce.ts";
import { tracked } from "../../datasets/job.ts";
import { learnLexicon } from "../../datasets/word-alignment/lexicon.ts";
import { placedWords } from "../../text/words.ts";
import type { Step } from "../step.ts";
import { saveDictionary, segmenterIn } from "./dictionary-files.ts";

export const induceStep: Step<"induce"> = {
  async run(context) {
    const { input, inputs, options, output, progress } = context;
    const total = await countRows(input("pairs"));
    const segment = await segmenterIn(inputs("segmenter"));
    // Entries are raw text, so they come from the originals.
    async function* pairs() {
      for await (const batch of readRows(input("pairs"), ["originalSource", "originalTarget"])) {
        yield batch.map((row) => ({ source: row.originalSource, target: row.originalTarget }));
      }
    }
    const lexicon = await learnLexicon(tracked({ ...context, progress() {} }, pairs()), {
      iterations: options.iterations,
      wordsOf: (text) => placedWords(normalizeText(text), segment).map(({ word }) => word),
      onProgress: (share) => progress({ done: Math.round(share * total), total, unit: "rows" }),
    });
    const remedy = 'Give it more pairs, or lower "threshold" or "minCount".';
    return saveDictionary(output, chooseEntries(lexicon, options), { remedy });
  },
};
