// Where dictionaries meet running text: learning one from sentence pairs, and measuring how much of a text one covers.
import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import {
  type Corpus,
  type Dictionary,
  expectHandle,
  isHandle,
  type Segmenter,
  type SideName,
  type Splits,
  type Text,
  trainingPart,
} from "../handles.ts";
import { isVarietyOf } from "../languages.ts";
import { countSchema, nameSchema, parseOptions, seedSchema } from "../options.ts";
import { wordForWordSchema } from "./baselines.ts";
import type { Languages } from "./sources.ts";

export const coverageSchema = z.strictObject({
  segmenter: z
    .custom<Segmenter>((value) => isHandle(value, "segmenter"), "give a segmenter")
    .optional()
    .describe("Finds the words of text without spaces. Without it, each character or syllable is a word"),
});

export const induceSchema = coverageSchema.extend({
  name: nameSchema.optional().describe('What the dictionary is called; by default the corpus\'s name and "-induced"'),
  threshold: z.number().min(0).lt(1).default(0.3).describe("Keep translations whose probability is above this"),
  minCount: countSchema.default(3).describe("Keep translations that were aligned at least this often"),
  choose: z
    .enum(["likeliest", "random", "all"])
    .default("likeliest")
    .describe("Which to keep of a word's several translations"),
  seed: seedSchema,
  iterations: wordForWordSchema.shape.iterations,
});

export type InduceOptions = Omit<z.output<typeof induceSchema>, "name" | "segmenter"> & Languages;

export interface CoverageOptions {
  /** What each input is called: "train", "dev" and "test", or nothing for a single one. */
  parts: string[];
  sides: { language: string; ofText: SideName; ofDictionary: SideName }[];
}

/** Learns a dictionary from the word alignments of a corpus, or of a split's training part. */
export function induceDictionary(data: Corpus | Splits, options?: z.input<typeof induceSchema>): Dictionary {
  const corpus = trainingPart(expectHandle("induceDictionary", data, "corpus", "splits"));
  const where = labelOf("induceDictionary", corpus.name);
  const { name = `${corpus.name}-induced`, segmenter, ...settings } = parseOptions(where, induceSchema, options);
  const languages = { source: corpus.source.language, target: corpus.target.language };
  const inputs = { pairs: [corpus.ref], segmenter: segmenter ? [segmenter.ref] : [] };
  const ref = addStep("induce", corpus.name, { ...languages, ...settings }, inputs)("dictionary");
  return { type: "dictionary", name, ref, ...languages };
}

/** Reports the share of a text's words that a dictionary has, for each language that the two have in common. */
export function coverage(
  dictionary: Dictionary,
  text: Text | Corpus | Splits,
  options?: z.input<typeof coverageSchema>,
): void {
  const { name, ref } = expectHandle("coverage", dictionary, "dictionary");
  const where = labelOf("coverage", name);
  const data = expectHandle(where, text, "text", "corpus", "splits");
  const { segmenter } = parseOptions(where, coverageSchema, options);
  const parts = data.type === "splits" ? { train: data.train, dev: data.dev, test: data.test } : { "": data };
  const rows = trainingPart(data);
  const languages = { source: rows.source.language, target: rows.type === "corpus" ? rows.target.language : undefined };

  const sideNames = ["source", "target"] as const;
  const sides = sideNames.flatMap((ofText) => {
    const language = languages[ofText];
    if (!language) return [];
    const ofDictionary =
      sideNames.find((side) => dictionary[side] === language) ??
      sideNames.find((side) => isVarietyOf(dictionary[side], language));
    return ofDictionary ? [{ language, ofText, ofDictionary }] : [];
  });
  if (sides.length === 0) {
    throw new UserError(`${where}: it is ${dictionary.source}-${dictionary.target}, but ${data.name} has neither.`);
  }
  const texts = Object.values(parts).map((part: Text | Corpus) => part.ref);
  const inputs = { dictionary: [ref], texts, segmenter: segmenter ? [segmenter.ref] : [] };
  addStep("coverage", `${name} of ${data.name}`, { parts: Object.keys(parts), sides }, inputs);
}
