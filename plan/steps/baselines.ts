// Systems that need no training, for a model to be measured against.
import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Corpus, expectHandle, type Splits, type System, trainingPart } from "../handles.ts";
import { countSchema, nameSchema, parseOptions, seedSchema } from "../options.ts";
import type { TextStage } from "./text.ts";

export const wordForWordSchema = z.strictObject({
  frequencyRatio: z
    .number()
    .min(1)
    .default(3)
    .describe("Leave a word out if it or its translation is more than this many times as frequent as the other"),
  iterations: countSchema.max(100).default(5).describe("The aligner's passes over the corpus"),
});

export const languageModelSchema = z.strictObject({
  examples: z.int().min(0).max(100).default(2).describe("Training pairs shown before each sentence"),
  retrieve: z.boolean().default(false).describe("Show the pairs most like each sentence, rather than a fixed draw"),
  seed: seedSchema,
  sourceName: z.string().min(1).optional().describe("What the prompt calls the source language"),
  targetName: z.string().min(1).optional().describe("What the prompt calls the target language"),
  request: z
    .record(z.string(), z.json())
    .default({})
    .describe("Fields to add to each request, or to replace; null removes one"),
});

export interface LexiconOptions {
  iterations: number;
}

export interface SubstituteOptions {
  frequencyRatio: number;
  pipeline: TextStage[];
}

export interface ExamplesOptions {
  rows: number;
  seed: number;
}

/** Where a language model answers. */
export interface LanguageModelService {
  endpoint: string;
  model: string;
  concurrency: number;
}

/** The service is pinned at submission, if the configuration has one. */
export interface PromptOptions extends Partial<LanguageModelService> {
  sourceName: string;
  targetName: string;
  /** How many of the input `examples` to pick for each sentence. Without it, all are shown. */
  retrieve?: number;
  request: Record<string, unknown>;
}

export interface OutputOptions {
  path: string;
}

/** Replaces each word with the one that it is most often aligned with in the training pairs. */
export function wordForWord(data: Corpus | Splits, options?: z.input<typeof wordForWordSchema>): System {
  const { name, ref, source, target } = trainingPart(expectHandle("wordForWord", data, "corpus", "splits"));
  const { iterations, frequencyRatio } = parseOptions(labelOf("wordForWord", name), wordForWordSchema, options);
  const lexicon = [addStep("lexicon", name, { iterations }, { corpus: [ref] })("lexicon")];
  const settings = { frequencyRatio, pipeline: source.pipeline };
  return {
    type: "system",
    name: "word-for-word",
    seen: [ref],
    targetLanguage: target.language,
    translate: (test) => addStep("substitute", test.name, settings, { lexicon, corpus: [test.ref] })("translations"),
  };
}

/** Asks the language model that temporal.config.ts names, showing it a few training pairs. */
export function languageModel(data: Corpus | Splits, options?: z.input<typeof languageModelSchema>): System {
  const { name, ref, source, target } = trainingPart(expectHandle("languageModel", data, "corpus", "splits"));
  const given = parseOptions(labelOf("languageModel", name), languageModelSchema, options);
  const { examples: rows, retrieve, seed, request } = given;
  const pool = () => (retrieve ? ref : addStep("examples", name, { rows, seed }, { corpus: [ref] })("corpus"));
  const examples = rows > 0 ? [pool()] : [];
  const settings = {
    sourceName: given.sourceName ?? languageName(source.language),
    targetName: given.targetName ?? languageName(target.language),
    retrieve: retrieve ? rows : undefined,
    request,
  };
  return {
    type: "system",
    name: "language-model",
    seen: examples,
    unknownTraining: true,
    targetLanguage: target.language,
    translate: (test) => addStep("prompt", test.name, settings, { examples, corpus: [test.ref] })("translations"),
  };
}

function languageName(code: string): string {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(code.replaceAll("_", "-")) ?? code;
  } catch {
    // Corpora use codes that are not BCP 47.
    return code;
  }
}

/** Another tool's translations of a test set: a text file with one line for each row. */
export function outputOf(path: string): System {
  if (typeof path !== "string" || path === "") throw new UserError("outputOf: expected the path of a text file.");
  const name = nameSchema.safeParse(path.split("/").at(-1)).data ?? "file";
  return {
    type: "system",
    name,
    seen: [],
    unknownTraining: true,
    translate: (test) => addStep("output", name, { path }, { corpus: [test.ref] })("translations"),
  };
}
