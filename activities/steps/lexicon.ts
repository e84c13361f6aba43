import { join } from "node:path";
import { countRows, readRows } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { learnLexicon, lexiconColumns } from "../../datasets/word-alignment/lexicon.ts";
import { UserError } from "../../plan/errors.ts";
import type { Step } from "../step.ts";

export const lexiconFile = "lexicon.parquet";

export const lexiconStep: Step<"lexicon"> = {
  async run({ input, output, options, progress }) {
    const total = await countRows(input("corpus"));
    const onProgress = (share: number) => progress({ done: Math.round(share * total), total, unit: "rows" });
    const lexicon = await learnLexicon(readRows(input("corpus"), ["source", "target"]), { ...options, onProgress });
    if (lexicon.length === 0) throw new UserError("the training part has no pair with words on both sides.");
    await writeTable(join(output("lexicon"), lexiconFile), lexiconColumns, lexicon);
    const words = new Set(lexicon.map(({ source }) => source)).size;
    return { text: `links for ${countOf(words, "word")}`, words, entries: lexicon.length };
  },
};
