import { z } from "zod";
import { countSchema, seedSchema } from "./options.ts";

const fraction = z.number().min(0).lt(1);

/** One rate for both, or one for each. */
function ratesFor<Part extends string>(first: Part, second: Part) {
  const each = z.partialRecord(z.enum([first, second]), fraction);
  return z
    .union([fraction, each])
    .default(0)
    .transform((given) => {
      const rateOf = (part: Part) =>
        typeof given === "number" ? given : ((given as Partial<Record<Part, number>>)[part] ?? 0);
      return { [first]: rateOf(first), [second]: rateOf(second) } as Record<Part, number>;
    });
}

export const criterionSchema = z.enum(["perplexity", "accuracy", "chrf", "bleu"]);

/** The options that say how a model learns. */
export const trainingSchema = z.strictObject({
  dropout: fraction.default(0.1).describe("Share of each layer's output that is zeroed in training"),
  attentionDropout: fraction.default(0).describe("The same for attention weights"),
  activationDropout: fraction.default(0).describe("The same inside the feed-forward layers"),
  layerDrop: ratesFor("encoder", "decoder").describe("Chance that a batch skips a whole layer (Fan et al. 2020)"),
  wordDropout: ratesFor("source", "target").describe("Share of input pieces that are replaced by the unknown mark"),
  subwordDropout: ratesFor("source", "target").describe(
    "BPE-dropout (Provilkov et al. 2020): chance of skipping a merge, drawn afresh in each epoch",
  ),
  labelSmoothing: fraction.default(0.1).describe("Share of the target probability spread over all pieces"),
  batchTokens: countSchema.default(2048).describe("The most tokens of either side in a batch, padding not counted"),
  accumulate: countSchema.default(1).describe("Batches summed into one update"),
  learningRate: z.number().positive().default(0.001).describe("The peak rate; with `noam`, the schedule's factor"),
  schedule: z
    .enum(["inverse-sqrt", "noam", "constant"])
    .default("inverse-sqrt")
    .describe("How the rate falls after the warm-up"),
  warmup: z.int().nonnegative().default(400).describe("Updates over which the rate rises from zero"),
  betas: z.tuple([fraction, fraction]).readonly().default([0.9, 0.98]).describe("Adam's decay rates"),
  weightDecay: z.number().nonnegative().default(0).describe("AdamW's decoupled decay, on every weight that is trained"),
  freeze: z
    .array(z.enum(["encoder", "decoder", "embeddings"]))
    .readonly()
    .default([])
    .describe("Parts whose weights stay as they are; `embeddings` includes the output layer"),
  averageOver: z
    .int()
    .nonnegative()
    .default(0)
    .describe("Validate and return a moving average of the weights, over about this many updates; 0 averages nothing"),
  clipNorm: z.number().nonnegative().default(0).describe("Largest norm of an update's gradient; 0 clips nothing"),
  maxSteps: countSchema.default(100_000).describe("The most updates"),
  validateEvery: countSchema.default(250).describe("Updates between validations on the dev set"),
  patience: countSchema.default(5).describe("Stop after this many validations in a row without a gain"),
  stopOn: z
    .union([criterionSchema.transform((criterion) => [criterion]), z.array(criterionSchema).min(1).readonly()])
    .default(["chrf", "perplexity"])
    .describe("What counts as a gain: any of these improving. The first chooses the best checkpoint"),
  precision: z
    .enum(["auto", "fp32", "bf16", "fp16"])
    .default("auto")
    .describe("`auto` is bf16 where the hardware has it, and fp16 on older cards"),
  seed: seedSchema,
  checkpointSeconds: z.number().positive().default(300).describe("The longest time between checkpoints"),
});

export type Training = z.output<typeof trainingSchema>;
export type Criterion = z.output<typeof criterionSchema>;
