import { join } from "node:path";
import { readWholeTable } from "../../datasets/parquet.ts";
import { type LexiconEntry, lexiconColumns } from "../../datasets/word-alignment/lexicon.ts";
import { wordTranslator } from "../../evaluation/baselines/word-for-word.ts";
import { compilePipeline } from "../../text/pipeline.ts";
import type { Step } from "../step.ts";
import { readSources, writeTranslations } from "./baseline-files.ts";
import { lexiconFile } from "./lexicon.ts";

export const substituteStep: Step<"substitute"> = {
  async run({ input, output, options }) {
    const lexicon = await readWholeTable<LexiconEntry>(join(input("lexicon"), lexiconFile), lexiconColumns);
    const prepare = compilePipeline(options.pipeline);
    const translate = wordTranslator(lexicon, options.frequencyRatio);
    const sources = await readSources(input("corpus"));
    return writeTranslations(
      output("translations"),
      sources,
      sources.map((source) => translate(prepare(source))),
    );
  },
};
