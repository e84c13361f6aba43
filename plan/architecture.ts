import { z } from "zod";
import { UserError } from "./errors.ts";
import type { Vectors } from "./handles.ts";
import { countSchema } from "./options.ts";

/** The options that fix a Transformer's weights. A child takes them from its parent. */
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

const lstmSchema = z.strictObject({
  architecture: z.literal("lstm"),
  layers: countSchema.default(2),
  width: countSchema.multipleOf(2).default(400),
  embeddingSize: countSchema,
  bidirectional: z.boolean().default(false),
  tiedEmbeddings: z.boolean().default(false),
});

/** What a user may write for either architecture. */
export const shapeOptionsSchema = z.strictObject({
  architecture: z.enum(["transformer", "lstm"]).optional().describe("By default a Transformer"),
  ...architectureSchema.shape,
  embeddingSize: countSchema
    .optional()
    .describe("LSTM only. By default the size of the word vectors that it starts from, or else the width"),
  bidirectional: z
    .boolean()
    .optional()
    .describe("LSTM only. The encoder reads both ways, with half the width for each"),
});

/** A model with `outputDimensions` predicts vectors of that size. */
const predicting = { outputDimensions: countSchema.optional() };
/** How a published Transformer differs from those that Kunar starts. */
const variations = {
  /** Each layer is normalised after its branch is added, and a stack's end is not. */
  postNorm: z.boolean().optional(),
  normEpsilon: z.number().positive().optional(),
  /** In every linear layer. */
  biases: z.boolean().optional(),
  activation: z.enum(["relu", "gelu", "swish"]).optional(),
  splitSinusoids: z.boolean().optional(),
  embeddingScale: z.number().positive().optional(),
};
const storedTransformer = architectureSchema.extend({
  ...predicting,
  ...variations,
  architecture: z.undefined().optional(),
});
const storedLstm = lstmSchema.extend(predicting);

/** As a model's files give it. A Transformer's do not name it. */
export const storedArchitectureSchema = z.discriminatedUnion("architecture", [storedTransformer, storedLstm]);

export type TransformerArchitecture = z.output<typeof storedTransformer>;
export type LstmArchitecture = z.output<typeof storedLstm>;
export type StoredArchitecture = TransformerArchitecture | LstmArchitecture;

/** Either one, with the options of both. */
export type Architecture = Partial<z.output<typeof shapeOptionsSchema>> &
  Pick<StoredArchitecture, "layers" | "width" | "tiedEmbeddings" | "outputDimensions">;

/** Picks the architecture out of other options, and fills in its defaults. */
export function architectureOf(options: Partial<Architecture>): StoredArchitecture {
  if (options.architecture !== "lstm") return architectureSchema.strip().parse(options);
  const embeddingSize = options.embeddingSize ?? lstmSchema.shape.width.parse(options.width);
  return lstmSchema.strip().parse({ ...options, embeddingSize });
}

export const embeddingSizeOf = ({ embeddingSize, width }: Architecture) => embeddingSize ?? width;

/** The weights between the embeddings and the output layer, near enough to estimate work. */
export function layerWeightsOf(options: Partial<Architecture>): number {
  const shape = architectureOf(options);
  const { layers, width } = shape;
  if (shape.architecture !== "lstm") return layers * (12 * width ** 2 + 4 * width * shape.feedForward);
  return (16 * layers - 1) * width ** 2 + 8 * width * shape.embeddingSize;
}

export const encoderDepthOf = ({ layers, encoderLayers }: Pick<Architecture, "layers" | "encoderLayers">) =>
  encoderLayers ?? layers;

/** With what follows from the other options. */
export const completed = (shape: Partial<Architecture>): Partial<Architecture> => ({
  ...shape,
  architecture: shape.architecture ?? "transformer",
  encoderLayers: shape.encoderLayers ?? shape.layers,
});

/** `embeddings` are the word vectors that it is to start from. */
export function checkIsSound(where: string, shape: StoredArchitecture, embeddings: (Vectors | undefined)[]): void {
  const [{ width }, size] = [shape, embeddingSizeOf(shape)];
  if (shape.architecture !== "lstm" && width % shape.heads !== 0)
    throw new UserError(`${where}: "heads" (${shape.heads}) must divide "width" (${width}).`);
  if (shape.tiedEmbeddings && size !== width)
    throw new UserError(`${where}: "tiedEmbeddings" needs "embeddingSize" (${size}) to equal "width" (${width}).`);
  const misfit = embeddings.find((vectors) => (vectors?.dimensions ?? size) !== size);
  if (misfit) throw new UserError(`${where}: ${describeMisfit(misfit.dimensions!, size)}`);
}

/** An LSTM has nothing that these could drop. */
const transformerDropouts = ["attentionDropout", "activationDropout", "layerDrop"] as const;

const isSet = (value: unknown): boolean =>
  value instanceof Object ? Object.values(value).some(isSet) : Boolean(value);

/** An option that would do nothing in this architecture is an error. */
export function checkOptionsApply(
  given: Partial<Architecture & Record<(typeof transformerDropouts)[number], unknown>>,
  { architecture }: Partial<Architecture>,
  where?: string,
): void {
  const isLstm = architecture === "lstm";
  const others = isLstm
    ? (["heads", "feedForward", "encoderLayers", ...transformerDropouts] as const)
    : (["embeddingSize", "bidirectional"] as const);
  const option = others.find((name) => isSet(given[name]));
  if (option === undefined) return;
  const advice = isLstm
    ? "a Transformer, and this model is an LSTM. Leave it out; presets.lstm has settings that fit"
    : 'an LSTM, and this model is a Transformer. Leave it out, or train with architecture: "lstm"';
  throw new UserError(`${where ? `${where}: ` : ""}"${option}" is an option of ${advice}.`);
}

export const describeMisfit = (dimensions: number, size: number) =>
  `the word vectors have ${dimensions} dimensions, but the embeddings ${size}. Give both the same size.`;

export const architectureOptions = shapeOptionsSchema.keyof().options;

export function checkFitsParent(asked: Partial<Architecture>, given: Partial<Architecture>, where?: string): void {
  const parent = completed(given);
  const option = architectureOptions.find((name) => (asked[name] ?? parent[name]) !== (parent[name] ?? asked[name]));
  if (option !== undefined) {
    throw new UserError(
      `${where ? `${where}: ` : ""}"${option}" is ${asked[option]}, but its parent has ${parent[option]}. ` +
        "A child has its parent's shape: leave the option out.",
    );
  }
  checkOptionsApply(asked, parent, where);
}
