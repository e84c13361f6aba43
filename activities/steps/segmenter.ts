import { countOf, formatCount } from "../../datasets/counts.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { UserError } from "../../plan/errors.ts";
import { chinese } from "../../text/segment/chinese.ts";
import { learnLexicon } from "../../text/segment/learn.ts";
import { saveLexicons } from "../../text/segment/segmenter.ts";
import { tibetan } from "../../text/segment/tibetan.ts";
import type { Step } from "../step.ts";
import { sampleInputs } from "./sample-text.ts";

export const segmenterStep: Step<"segmenter"> = {
  async run(context) {
    const samples = await sampleInputs(context);
    if (samples.length === 0) throw new UserError("there are no training rows to learn words from.");
    const texts = samples.flatMap(({ sample }) => sample.texts(["source", "target"]));
    const entries = (await Promise.all(context.inputs("dictionaries").map(readEntries)))
      .flat()
      .flatMap(({ source, target }) => [source, target])
      // The text may be normalised or not.
      .flatMap((entry) => [entry, entry.normalize("NFC")]);

    const learnt = {
      Chinese: learnLexicon(chinese, texts, entries, context.options),
      Tibetan: learnLexicon(tibetan, texts, entries, context.options),
    };
    saveLexicons(context.output("segmenter"), { chinese: learnt.Chinese.lexicon, tibetan: learnt.Tibetan.lexicon });

    const scripts = Object.entries(learnt)
      .map(([script, { lexicon, listed }]) => ({ script, words: lexicon.size, listed }))
      .filter(({ words }) => words > 0);
    const lines = scripts.map(
      ({ script, words, listed }) =>
        countOf(words, `${script} word`) + (listed > 0 ? `, ${formatCount(listed)} from dictionaries` : ""),
    );
    return { text: lines.join("; ") || "no Chinese or Tibetan text, so words end at spaces", scripts };
  },
};
