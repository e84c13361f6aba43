import { z } from "zod";

const share = z.number().min(0).max(1).default(0);

const ratesSchema = z
  .strictObject({
    inject: share.describe("The most of a sentence's words that are replaced by their dictionary translations"),
    mask: share.describe("Share of words that each become a mask"),
    delete: share.describe("Share of words that are left out"),
    infill: share.describe("Share of words in spans, three words long on average, that each become one mask"),
    permute: share.describe("Chance that a row's sentences are shuffled"),
    rotate: share.describe("Chance that a row starts at a random word, with its beginning moved to the end"),
  })
  .refine((rates) => rates.inject + rates.mask + rates.delete + rates.infill <= 1, "its shares add up to more than 1");

export type Noise = z.output<typeof ratesSchema>;

const bart = { mask: 0.1, delete: 0.05, infill: 0.2, permute: 1, rotate: 0.1 };
const dictionary = { inject: 0.15 };
const named = { bart, dictionary, mixed: { ...bart, ...dictionary } };

export const noiseSchema = z.union([
  z.enum(["bart", "dictionary", "mixed"]).transform((name) => ratesSchema.parse(named[name])),
  ratesSchema,
]);
