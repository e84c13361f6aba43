import { z } from "zod";
import { labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { type Dictionary, expectHandle, isHandle, type Model, type Text } from "../handles.ts";
import { baseLanguage } from "../languages.ts";
import { noiseSchema } from "../noise.ts";
import { countSchema, parseName, parseOptions } from "../options.ts";
import { originOf } from "../origin.ts";
import { type AnnotateOptions, type TextStream, tokensOf } from "../token-streams.ts";
import { exclude, sample } from "./select.ts";
import { addTraining, learningOf, trainSchema } from "./train.ts";

export const pretrainSchema = trainSchema.omit({ mix: true }).extend({
  // As the presets have them.
  rehearse: z.literal(false).optional(),
  subwordDropout: z.literal(0).optional(),
  dictionary: z
    .custom<Dictionary>((value) => isHandle(value, "dictionary"), "give a dictionary")
    .optional()
    .describe("Its entries are injected, in either direction"),
  noise: noiseSchema.optional().describe('"bart", "dictionary", "mixed" or the rates; by default all that can be used'),
  dev: countSchema.default(200).describe("Sentences of each text that are set aside to validate on"),
});

/** Trains a model to restore monolingual text from a noisy copy. The result is a parent for `train`. */
export function pretrain(
  name: string,
  data: Text | readonly Text[],
  options: z.input<typeof pretrainSchema> = {},
): Model {
  const where = labelOf("pretrain", parseName("pretrain", name));
  const texts = [data].flat().map((text) => expectHandle(where, text, "text"));
  if (texts.length === 0) throw new UserError(`${where}: the list of texts is empty.`);
  const settings = parseOptions(where, pretrainSchema, options);
  const { dictionary, maxLength, noise = noiseSchema.parse(dictionary ? "mixed" : "bart") } = settings;
  if (noise.inject > 0 !== (dictionary !== undefined)) {
    throw new UserError(
      `${where}: ${dictionary ? 'this noise does not use the "dictionary"' : 'this noise needs a "dictionary"'}.`,
    );
  }
  const injections = texts.map((text) => dictionary && injectionInto(text, dictionary, texts));
  if (dictionary && injections.every((inject) => !inject)) {
    throw new UserError(
      `${where}: the dictionary is ${dictionary.source}-${dictionary.target}, and no text is in either.`,
    );
  }

  const parts = texts.map((text) => {
    const dev = sample({ ...text, name: `${text.name}-dev` }, { size: settings.dev });
    return { dev, train: exclude(text, [dev]) };
  });
  const rows = parts.map(({ train }) => train);
  const origin = originOf({ where, name, settings, given: options, data: rows });
  const streamsOf = (part: "train" | "dev") =>
    parts.map(({ [part]: corpus }, index): TextStream => {
      const inject = injections[index];
      return { corpus, maxLength, noise, inject, dictionary: inject ? [dictionary!.ref] : [] };
    });
  const annotated = (part: "train" | "dev") => streamsOf(part).map((text) => tokensOf(text, origin.inputs.vocabulary));
  const sides = { source: texts[0]!.source, target: texts[0]!.source };
  const model = addTraining(
    name,
    origin,
    { ...learningOf(where, options), sides, weights: texts.map(() => 1), noise },
    { tokens: annotated("train"), dev: annotated("dev") },
    { rows, trainedOn: streamsOf("train") },
  );
  return { ...model, heldOut: settings.from?.heldOut };
}

function injectionInto(text: Text, dictionary: Dictionary, texts: Text[]): AnnotateOptions["inject"] {
  const isIn = ({ source }: Text, language: string) => baseLanguage(source.language) === baseLanguage(language);
  const sides = ["source", "target"] as const;
  const found =
    sides.find((side) => dictionary[side] === text.source.language) ??
    sides.find((side) => isIn(text, dictionary[side]));
  if (!found) return undefined;
  const other = texts.find((another) => isIn(another, dictionary[found === "source" ? "target" : "source"]));
  return { found, own: text.source.pipeline, other: other?.source.pipeline ?? [] };
}
