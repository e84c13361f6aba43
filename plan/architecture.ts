import { z } from "zod";
import { UserError } from "./errors.ts";
import { countSchema } from "./options.ts";

/** The options that fix a model's weights. A child takes them from its parent. */
export const architectureSchema = z.strictObject({
  layers: countSchema.default(3).describe("Layers in the encoder, and in the decoder"),
  width: countSchema.multipleOf(2).default(256).describe("Size of embeddings and hidden states"),
  heads: countSchema.default(4).describe("Attention heads; must divide the width"),
  feedForward: countSchema.default(1024).describe("Inner size of the feed-forward layers"),
  tiedEmbeddings: z
    .boolean()
    .default(true)
    .describe("One table for target embeddings and output, and for the source too if the vocabulary is shared"),
});

export type Architecture = z.output<typeof architectureSchema>;

export const architectureOptions = architectureSchema.keyof().options;

export function checkFitsParent(asked: Partial<Architecture>, parent: Partial<Architecture>, where?: string): void {
  const option = architectureOptions.find((name) => (asked[name] ?? parent[name]) !== (parent[name] ?? asked[name]));
  if (option === undefined) return;
  throw new UserError(
    `${where ? `${where}: ` : ""}"${option}" is ${asked[option]}, but its parent has ${parent[option]}. ` +
      "A child has its parent's shape: leave the option out.",
  );
}
