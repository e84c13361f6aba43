import { countOf, formatCount } from "../../datasets/counts.ts";
import { UserError } from "../../plan/errors.ts";
import { loadLexicons } from "../../text/segment/segmenter.ts";
import { learnTokenizer, learnWholeWords } from "../../text/subwords/learn.ts";
import type { Pair } from "../../text/subwords/sample.ts";
import { saveVocabulary } from "../../text/subwords/vocabulary.ts";
import type { Step } from "../step.ts";
import { sampleInputs } from "./sample-text.ts";

/** Weights are whole numbers. With this as the lowest, rounding changes none by more than 0.5%. */
const LOWEST_WEIGHT = 100;

export const subwordsStep: Step<"subwords"> = {
  async run(context) {
    const { size, shared, balance, tags, wholeWords, minCount } = context.options;
    const samples = await sampleInputs(context);
    if (samples.length === 0) throw new UserError("there are no training rows to learn a vocabulary from.");

    const shares = samples.map(({ rows, sample }) => (balance ? 1 : rows) / sample.size);
    const weights = shares.map((share) => Math.round((LOWEST_WEIGHT * share) / Math.min(...shares)));
    const [lexicons] = context.inputs("segmenter").map(loadLexicons);
    let inBytes = 0;
    const learn = (...sides: (keyof Pair)[]) => {
      const texts = samples.map(({ sample }, index) => ({ words: sample.words(sides), weight: weights[index] }));
      if (wholeWords) return learnWholeWords(texts, size, { tags, lexicons, minCount });
      const characters = samples.flatMap(({ sample }) => [...sample.characters(sides)]);
      const tokenizer = learnTokenizer(texts, size, { characters, tags, lexicons });
      inBytes += tokenizer.missingCharacters(characters.join("")).length;
      return tokenizer;
    };
    const source = shared ? learn("source", "target") : learn("source");
    const target = shared ? source : learn("target");
    saveVocabulary(context.output("vocabulary"), { source, target, shared });

    const [sourceSize, targetSize] = [source.size, target.size].map(formatCount);
    const pieces = shared ? `${sourceSize} shared pieces` : `${sourceSize} source and ${targetSize} target pieces`;
    return {
      text:
        pieces +
        (wholeWords ? ", each a whole word" : "") +
        (inBytes > 0 ? `; no room for ${countOf(inBytes, "rare character")}, spelt in bytes` : ""),
      pieces: { source: source.size, target: target.size },
      inBytes,
      corpora: samples.map(({ rows, sample }) => ({ rows, sampled: sample.size })),
    };
  },
};
