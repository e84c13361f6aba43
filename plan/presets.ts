import { plain } from "./sizing.ts";
import type { TrainSettings } from "./steps/train.ts";

const fixed = { ...plain, rehearse: false };

/** Options to spread into `train`. A preset leaves nothing to be sized from the data. */
export const presets = {
  /** Learns a toy task in about a minute on a laptop. */
  tiny: {
    ...fixed,
    layers: 2,
    width: 128,
    heads: 4,
    feedForward: 512,
    batchTokens: 1024,
    learningRate: 0.003,
    warmup: 100,
  },

  /** For tens of thousands of pairs on a CPU. */
  small: { ...fixed, layers: 3, width: 256, heads: 4, feedForward: 1024, learningRate: 0.002 },

  /** Transformer-base (Vaswani et al. 2017) with OpenNMT's settings for one GPU. */
  base: {
    ...fixed,
    layers: 6,
    width: 512,
    heads: 8,
    feedForward: 2048,
    attentionDropout: 0.1,
    activationDropout: 0.1,
    batchTokens: 4096,
    accumulate: 8,
    schedule: "noam",
    learningRate: 2,
    warmup: 8000,
    betas: [0.9, 0.998],
    maxSteps: 500_000,
    validateEvery: 5000,
    stopOn: ["perplexity", "accuracy"],
  },

  /** OpenNMT's recurrent model in the sizes of the Tetun study (Matsumoto, Hayamizu and Tamura), trained with Adam. */
  lstm: {
    ...fixed,
    architecture: "lstm",
    layers: 2,
    width: 400,
    embeddingSize: 100,
    dropout: 0.3,
    batchTokens: 1024,
    learningRate: 0.003,
    warmup: 200,
    clipNorm: 1,
  },
} as const satisfies Record<string, TrainSettings>;
