import { z } from "zod";
import { addStep, labelOf } from "../builder.ts";
import { UserError } from "../errors.ts";
import { distinct, expectHandle, type Vectors, type Vocabulary } from "../handles.ts";
import { countSchema, nameSchema, parseOptions, seedSchema } from "../options.ts";
import { inputsOf, type TextData, textsOf } from "./text-data.ts";

export const MOST_DIMENSIONS = 1024;
const DEFAULT_DIMENSIONS = 100;

const ngramLength = countSchema.max(12);
const nameOption = nameSchema.optional().describe("What the step is called");

const learningSchema = z.strictObject({
  name: nameOption,
  side: z.enum(["target", "source", "both"]).default("target").describe("The side of each corpus to learn from"),
  vocabulary: z.custom<Vocabulary>().optional().describe("Learn vectors for its pieces, and not for words"),
  from: z.custom<Vectors>().optional().describe("Vectors to continue from"),
  dimensions: countSchema.max(MOST_DIMENSIONS).optional().describe('Numbers in a vector: 100, or those of "from"'),
  ngrams: z
    .union([z.boolean(), z.tuple([ngramLength, ngramLength])], "give true, false or two lengths such as [3, 6]")
    .refine((lengths) => !Array.isArray(lengths) || lengths[0] <= lengths[1], "the shorter length comes first")
    .optional()
    .describe('Character n-grams, of 3 to 6 if true: none, or those of "from"'),
  window: countSchema.max(100).default(5).describe("The farthest that a token's context reaches on each side"),
  epochs: countSchema.max(10_000).optional().describe("Passes over the text: 5 to 50, more for less text"),
  minCount: countSchema.optional().describe("A rarer token gets no vector: 5 for words, 1 for pieces"),
  negatives: countSchema.max(100).default(5).describe("Random tokens to tell each context from"),
  subsample: z.number().min(0).max(1).default(1e-4).describe("Tokens above this frequency are thinned out; 0 for none"),
  learningRate: z.number().positive().max(1).default(0.05).describe("At the start; it falls to 0"),
  seed: seedSchema,
});

export type WordVectorsOptions = Omit<z.output<typeof learningSchema>, "name" | "vocabulary" | "from"> & {
  minCount: number;
};

export function checkSameDimensions(where: string, own: number | undefined, other: number | undefined): void {
  if (own === undefined || other === undefined || own === other) return;
  throw new UserError(`${where}vectors of ${own} and of ${other} dimensions do not fit. Give both the same.`);
}

/** Learns skip-gram vectors. Of a split it sees only the training part. */
export function wordVectors(data: TextData, options?: z.input<typeof learningSchema>): Vectors {
  const { subject, corpora, texts } = textsOf("wordVectors", data);
  const where = labelOf("wordVectors", subject);
  const { name = subject, vocabulary, from, ...settings } = parseOptions(where, learningSchema, options);
  const given = (option: string, handle: unknown, type: "vocabulary" | "vectors") =>
    handle === undefined ? [] : [expectHandle(`${where}, option "${option}"`, handle, type)];
  const inputs = inputsOf({
    corpora,
    texts,
    vocabulary: given("vocabulary", vocabulary, "vocabulary"),
    from: given("from", from, "vectors"),
  });
  checkSameDimensions(`${where}: `, settings.dimensions, from?.dimensions);

  const dimensions = settings.dimensions ?? (from ? from.dimensions : DEFAULT_DIMENSIONS);
  const minCount = settings.minCount ?? (vocabulary ? 1 : 5);
  const ref = addStep("wordVectors", name, { ...settings, dimensions, minCount }, inputs)("vectors");
  const seen = distinct([...(from?.seen ?? []), ...[...corpora, ...texts].map((text) => text.ref)]);
  return { type: "vectors", name, ref, dimensions, seen };
}

const readingSchema = z.strictObject({
  name: nameOption,
  limit: countSchema.optional().describe("Read only this many vectors, from the top"),
});

export interface ReadVectorsOptions {
  path: string;
  limit?: number;
}

/** Reads a .vec file, as word2vec, fastText and GloVe write it. */
export function readVectors(path: string, options?: z.input<typeof readingSchema>): Vectors {
  if (typeof path !== "string" || path === "") throw new UserError("readVectors: the first argument must be a path.");
  const fileName = nameSchema.safeParse(
    path
      .split("/")
      .at(-1)!
      .replace(/\.(vec|txt)(\.\w+)?$/i, ""),
  ).data;
  const { name = fileName ?? "file", limit } = parseOptions(`readVectors ${path}`, readingSchema, options);
  return { type: "vectors", name, ref: addStep("readVectors", name, { path, limit })("vectors"), seen: [] };
}

const mappingSchema = z.strictObject({
  name: nameOption,
  onto: z.custom<Vectors>().describe("The vectors whose space to move into"),
  anchors: z.int().min(10).max(100_000).default(5000).describe("The most shared tokens to fit on, the commonest first"),
  refine: z
    .int()
    .min(0)
    .max(20)
    .default(0)
    .describe("Rounds of fitting again, on tokens that are each other's nearest"),
});

export type MapVectorsOptions = Omit<z.output<typeof mappingSchema>, "name" | "onto">;

/** Turns vectors, without changing any length or angle, so that tokens spelt alike lie near their twins in `onto`. */
export function mapVectors(vectors: Vectors, options: z.input<typeof mappingSchema>): Vectors {
  const where = labelOf("mapVectors", expectHandle("mapVectors", vectors, "vectors").name);
  const { name = vectors.name, onto, ...settings } = parseOptions(where, mappingSchema, options);
  expectHandle(`${where}, option "onto"`, onto, "vectors");
  checkSameDimensions(`${where}: `, vectors.dimensions, onto.dimensions);
  const ref = addStep("mapVectors", name, settings, { vectors: [vectors.ref], onto: [onto.ref] })("vectors");
  const dimensions = vectors.dimensions ?? onto.dimensions;
  return { type: "vectors", name, ref, dimensions, seen: distinct([...vectors.seen, ...onto.seen]) };
}
