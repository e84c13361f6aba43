// The settings of the Tibetan-Chinese study at each scale.
import { presets, type TrainSettings } from "kunar";
import type { Limited } from "./choose.ts";

interface Scale {
  /** For both languages together. */
  pieces: number;
  /** The depths of the models that are not pre-trained, and of those that are. */
  shapes: Record<
    "plain" | "pretrained",
    Pick<TrainSettings, "layers" | "encoderLayers" | "width" | "heads" | "feedForward">
  >;
  supervised: Limited;
  withSynthetic: Limited;
  pretraining: Limited & { rehearse?: false; subwordDropout?: 0 };
  fineTuning: Limited;
  /** How many sentences are back-translated, and with what beam. */
  synthetic: { size: number; beam: number };
}

const { layers, width, heads, feedForward, ...base } = presets.base;

/** The paper's 60 epochs of 500,000 pairs are about 200,000 updates. */
const published = {
  ...base,
  rehearse: false,
  accumulate: 1,
  schedule: "inverse-sqrt",
  learningRate: 0.001,
  warmup: 4000,
  betas: [0.9, 0.98],
  maxLength: 250,
  maxSteps: 200_000,
} as const;

const paper: Scale = {
  pieces: 17_000,
  shapes: {
    plain: { layers, width, heads, feedForward },
    pretrained: { layers, width, heads, feedForward, encoderLayers: 10 },
  },
  supervised: published,
  withSynthetic: { ...published, maxSteps: 400_000 },
  pretraining: { ...published, maxSteps: 500_000 },
  fineTuning: published,
  synthetic: { size: 5_000_000, beam: 5 },
};

const compact = { encoderLayers: 3, layers: 2, width: 256, heads: 4, feedForward: 512 };
const quick = { batchTokens: 1024, averageOver: 100, warmup: 200, maxLength: 64 };
const regularised = { ...quick, dropout: 0.1, activationDropout: 0.1, attentionDropout: 0, labelSmoothing: 0.1 };

const small: Scale = {
  pieces: 8000,
  shapes: { plain: compact, pretrained: compact },
  supervised: { ...regularised, learningRate: 0.0015, maxSteps: 2500, validateEvery: 500 },
  withSynthetic: { ...regularised, learningRate: 0.0015, maxSteps: 4000, validateEvery: 1000 },
  pretraining: {
    ...quick,
    dropout: 0,
    labelSmoothing: 0.1,
    learningRate: 0.0015,
    maxSteps: 4000,
    validateEvery: 2000,
    stopOn: "perplexity",
  },
  fineTuning: { ...regularised, learningRate: 0.001, maxSteps: 1500, validateEvery: 500 },
  synthetic: { size: 20_000, beam: 1 },
};

const tiny = { encoderLayers: 2, layers: 1, width: 64, heads: 2, feedForward: 128 };
const brief = { ...quick, maxLength: 40, maxSteps: 40, warmup: 10, validateEvery: 20 };

const smoke: Scale = {
  pieces: 3000,
  shapes: { plain: tiny, pretrained: tiny },
  supervised: brief,
  withSynthetic: brief,
  pretraining: brief,
  fineTuning: brief,
  synthetic: { size: 100, beam: 1 },
};

export const scales = { small, smoke, paper };
