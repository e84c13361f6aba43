import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { type Corpus, expectHandle, type Side } from "../handles.ts";
import { parseOptions } from "../options.ts";

type SideName = "source" | "target";

const ruleSchema = z.literal([true, false, "source", "target"]).default(false);

/** The rules that lose information, in the order that they run. Each is off unless asked for, on one side or (`true`) on both. */
export const normalizeSchema = z.strictObject({
  indic: ruleSchema.describe("Normalise as the Indic NLP Library does: no joiners, ASCII quotation marks and dashes"),
  arabicVariants: ruleSchema.describe("Use Urdu's form of each Perso-Arabic letter; drop tatweel and direction marks"),
  digits: ruleSchema.describe("Write the digits of every script as 0 to 9"),
  lowercase: ruleSchema.describe("Lower-case the text"),
  lengthenedVowels: ruleSchema.describe("Collapse a vowel that is repeated, as in song, to one"),
});

export const transliterateSchema = z.strictObject({
  side: z.enum(["source", "target", "both"]).default("source").describe("Which side is romanised"),
  scheme: z
    .enum(["standard", "shared"])
    .default("standard")
    .describe("ISO 15919 for Devanagari, letter by letter for Perso-Arabic"),
});

export type NormalizeRule = keyof z.output<typeof normalizeSchema>;

export type TextStage =
  | { kind: "normalize"; language: string; rules: NormalizeRule[] }
  | { kind: "transliterate"; scheme: z.output<typeof transliterateSchema>["scheme"] };

/** The stage that a step applies to each side's working text, if any. */
export type RewriteOptions = Partial<Record<SideName, TextStage>>;

function rewrite(kind: TextStage["kind"], corpus: Corpus, stageFor: (side: SideName) => TextStage | undefined): Corpus {
  const stages = { source: stageFor("source"), target: stageFor("target") };
  const extend = (side: Side, stage?: TextStage) => (stage ? { ...side, pipeline: [...side.pipeline, stage] } : side);
  return {
    ...corpus,
    ref: addStep(kind, corpus.name, stages, { corpus: [corpus.ref] })("corpus"),
    source: extend(corpus.source, stages.source),
    target: extend(corpus.target, stages.target),
  };
}

/** Gives text that looks the same the same code points. By default nothing that a reader would see changes. */
export function normalize(corpus: Corpus, options?: z.input<typeof normalizeSchema>): Corpus {
  const { name } = expectHandle("normalize", corpus, "corpus");
  const settings = parseOptions(labelOf("normalize", name), normalizeSchema, options);
  return rewrite("normalize", corpus, (side) => ({
    kind: "normalize",
    language: corpus[side].language,
    rules: normalizeSchema.keyof().options.filter((rule) => settings[rule] === true || settings[rule] === side),
  }));
}

/** Writes Devanagari and Perso-Arabic text in Latin letters. */
export function transliterate(corpus: Corpus, options?: z.input<typeof transliterateSchema>): Corpus {
  const { name } = expectHandle("transliterate", corpus, "corpus");
  const { side: chosen, scheme } = parseOptions(labelOf("transliterate", name), transliterateSchema, options);
  return rewrite("transliterate", corpus, (side) =>
    chosen === "both" || chosen === side ? { kind: "transliterate", scheme } : undefined,
  );
}
