import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import {
  type Corpus,
  distinct,
  expectHandle,
  type Model,
  type OtherSystem,
  type System,
  type Translations,
} from "../handles.ts";
import { countSchema, parseOptions, seedSchema } from "../options.ts";
import { checkIsKnown, defaultTagOf, languageUnder } from "../tags.ts";

export const searchSchema = z.strictObject({
  beam: countSchema.max(100).default(5).describe("Hypotheses kept for each sentence; 1 is greedy search"),
  lengthPenalty: z.number().nonnegative().default(1).describe("A score is divided by the length to this power"),
});

export const translateSchema = z.strictObject({
  ...searchSchema.shape,
  tag: z.string().optional().describe("The tag to translate under, for a model that was trained with tags"),
  nBest: countSchema.max(100).optional().describe("Give up to this many translations of each sentence, or samples"),
  splitOver: z.int().nonnegative().optional().describe("A text of more pieces is translated sentence by sentence"),
  maxLength: countSchema.optional().describe("The most pieces in a sentence's translation"),
  sampling: z
    .strictObject({
      topK: countSchema.default(10).describe("Draw from this many of the likeliest pieces"),
      temperature: z.number().positive().default(1).describe("Below 1 the draws are safer, above 1 bolder"),
      seed: seedSchema,
    })
    .optional()
    .describe("Draw each piece at random instead of searching"),
});

export type TranslateOptions = z.output<typeof translateSchema>;

export interface ScoreOptions {
  tag?: string;
}

export function systemOfModels(name: string, models: Model[], tag?: string): OtherSystem {
  const { sides, planned } = models[0]!;
  const inputsFor = (corpus: Corpus) => ({ model: models.map(({ ref }) => ref), corpus: [corpus.ref] });
  function tagFor(corpus: Corpus, chosen = tag): string | undefined {
    if (chosen !== undefined && planned) checkIsKnown(labelOf("translate", name), chosen, planned.tags);
    if (chosen !== undefined || !sides || defaultTagOf(sides.source) !== undefined || corpus.source.tags) return chosen;
    throw new UserError(
      `${name} was trained under several tags (${sides.source.tags!.join(", ")}). Choose one with tag().`,
    );
  }
  return {
    type: "system",
    name,
    seen: distinct(models.flatMap(({ seen }) => seen)),
    heldOut: distinct(models.flatMap(({ heldOut }) => heldOut ?? [])),
    sourceLanguage: sides?.source.language,
    targetLanguage: sides && languageUnder(sides, tag),
    targetPipeline: distinct(models.map((model) => model.sides?.target.pipeline ?? [])).flat(),
    translate: (corpus, options) =>
      addStep("translate", name, { ...options, tag: tagFor(corpus, options.tag) }, inputsFor(corpus))("translations"),
    score: models.some(({ ref }) => ref.output === "export")
      ? undefined
      : (corpus) => addStep("score", name, { tag: tagFor(corpus) }, inputsFor(corpus))("likelihoods"),
    underTag: (chosen) => systemOfModels(name, models, chosen),
    knownTags: planned?.tags,
  };
}

export function systemOf(where: string, given: unknown): OtherSystem {
  const system = expectHandle(where, given, "model", "system");
  return system.type === "model" ? systemOfModels(system.name, [system]) : system;
}

/** Translates with the mean of several models' probabilities. They must share a vocabulary. */
export function ensemble(members: readonly Model[]): System {
  const models = [members].flat().map((member) => expectHandle("ensemble", member, "model"));
  if (models.length === 0) throw new UserError("ensemble: the list of models is empty.");
  const [first, ...others] = models.filter(({ planned }) => planned);
  const stranger = others.find(({ planned }) => planned!.vocabulary.step !== first!.planned!.vocabulary.step);
  if (stranger) throw new UserError(`ensemble: ${first!.name} and ${stranger.name} have different vocabularies.`);
  return systemOfModels(`${models[0]!.name}+${models.length - 1}`, models);
}

/** Translates a corpus's original source text. */
export function translate(system: System, corpus: Corpus, options?: z.input<typeof translateSchema>): Translations {
  const translator = systemOf("translate", system);
  const where = labelOf("translate", translator.name);
  const settings = parseOptions(where, translateSchema, options);
  return { type: "translations", ref: translator.translate(expectHandle(where, corpus, "corpus"), settings) };
}
