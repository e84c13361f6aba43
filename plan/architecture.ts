import { z } from "zod";
import { UserError } from "./errors.ts";
import type { Vectors } from "./handles.ts";
import { countSchema } from "./options.ts";

/** The options that fix a model's weights. A child takes them from its parent. */
export const architectureSchema = z.strictObject({
  layers: countSchema.default(3).describe("Layers in the encoder, and in the decoder"),
  encoderLayers: countSchema.optional().describe("Layers in the encoder, if they are more or fewer than that"),
  width: countSchema.multipleOf(2).default(256).describe("Size of embeddings and hidden states"),
  heads: countSchema.default(4).describe("Attention heads; must divide the width"),
  feedForward: countSchema.default(1024).describe("Inner size of the feed-forward layers"),
  tiedEmbeddings: z
    .boolean()
    .default(true)
    .describe("One table for target embeddings and output, and for the source too if the vocabulary is shared"),
});

/** As a model's files give it. One with `outputDimensions` predicts vectors of that size. */
export const storedArchitectureSchema = architectureSchema.extend({ outputDimensions: countSchema.optional() });

export type Architecture = z.output<typeof storedArchitectureSchema>;

export const encoderDepthOf = ({ layers, encoderLayers }: Pick<Architecture, "layers" | "encoderLayers">) =>
  encoderLayers ?? layers;

/** With what follows from the other options. */
export const completed = (shape: Partial<Architecture>): Partial<Architecture> => ({
  ...shape,
  encoderLayers: shape.encoderLayers ?? shape.layers,
});

/** `embeddings` are the word vectors that it is to start from. */
export function checkIsSound(where: string, { width, heads }: Architecture, embeddings: (Vectors | undefined)[]): void {
  if (width % heads !== 0) throw new UserError(`${where}: "heads" (${heads}) must divide "width" (${width}).`);
  const misfit = embeddings.find((vectors) => (vectors?.dimensions ?? width) !== width);
  if (misfit) throw new UserError(`${where}: ${describeMisfit(misfit.dimensions!, width)}`);
}

export const describeMisfit = (dimensions: number, size: number) =>
  `the word vectors have ${dimensions} dimensions, but the embeddings ${size}. Give both the same size.`;

export const architectureOptions = architectureSchema.keyof().options;

export function checkFitsParent(asked: Partial<Architecture>, given: Partial<Architecture>, where?: string): void {
  const parent = completed(given);
  const option = architectureOptions.find((name) => (asked[name] ?? parent[name]) !== (parent[name] ?? asked[name]));
  if (option === undefined) return;
  throw new UserError(
    `${where ? `${where}: ` : ""}"${option}" is ${asked[option]}, but its parent has ${parent[option]}. ` +
      "A child has its parent's shape: leave the option out.",
  );
}
