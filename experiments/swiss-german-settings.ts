// The settings of the Swiss German study at each scale.
import { presets } from "kunar";
import { type Limited, withEffort } from "./choose.ts";

interface Settings {
  pieces: number;
  /** The beam of back-translation. */
  beam: number;
  /** For models of both varieties. */
  both: Limited;
  /** For the model of German alone, and the one from German to French. */
  single: Limited;
  fineTuning: Limited;
  langvar: {
    pieces: number;
    dimensions: number;
    epochs: number;
    /** A model that predicts vectors learns slowly, so a short run starts it from the ordinary one. */
    fromMultilingual: boolean;
    /** What its two trainings change. */
    base: Partial<Limited>;
    fineTuning: Partial<Limited>;
  };
}

/** Section 4.1. Sockeye's defaults stand for what the thesis leaves unsaid. */
const thesis = {
  ...presets.base,
  batchTokens: 1024,
  accumulate: 1,
  schedule: "constant",
  learningRate: 0.0001,
  warmup: 0,
  betas: [0.9, 0.999],
  validateEvery: 2000,
  patience: 10,
  stopOn: "bleu",
  maxSteps: 2_000_000,
} as const;

/** The langvar recipe of Kumar et al., with Adam and a warm-up where they use RAdam. */
const kumar = {
  batchTokens: 4000,
  accumulate: 2,
  schedule: "inverse-sqrt",
  learningRate: 0.0007,
  warmup: 4000,
  betas: [0.9, 0.9995],
  weightDecay: 1e-5,
  maxLength: 175,
} as const;

const paper: Settings = {
  pieces: 16_000,
  beam: 5,
  both: thesis,
  single: thesis,
  fineTuning: { ...thesis, heads: undefined, feedForward: undefined },
  langvar: {
    pieces: 24_000,
    dimensions: 300,
    epochs: 5,
    fromMultilingual: false,
    base: { ...kumar, heads: 4, feedForward: 1024, clipNorm: 5 },
    fineTuning: { ...kumar, learningRate: 0.001, weightDecay: 1e-4 },
  },
};

// Chosen on the dev set. These trainings end long before they could overfit.
const compact = {
  ...presets.small,
  layers: 2,
  feedForward: 512,
  batchTokens: 1024,
  learningRate: 0.0015,
  warmup: 200,
  dropout: 0,
  averageOver: 100,
  maxLength: 64,
  validateEvery: 1000,
  stopOn: "bleu",
} as const;

const small: Settings = {
  pieces: 4000,
  beam: 1,
  both: { ...compact, maxSteps: 6000 },
  single: { ...compact, maxSteps: 3000 },
  fineTuning: { ...compact, learningRate: 0.0007, warmup: 100, maxSteps: 1000 },
  langvar: {
    pieces: 4000,
    dimensions: 256,
    epochs: 5,
    fromMultilingual: true,
    base: { learningRate: 0.0015 },
    fineTuning: { learningRate: 0.0015 },
  },
};

const brief = { ...presets.tiny, layers: 1, maxLength: 40, maxSteps: 60, stopOn: "bleu" } as const;

const smoke: Settings = {
  pieces: 800,
  beam: 1,
  both: brief,
  single: brief,
  fineTuning: { ...brief, maxSteps: 20 },
  langvar: { pieces: 800, dimensions: 32, epochs: 1, fromMultilingual: true, base: {}, fineTuning: {} },
};

const scales = { small, smoke, paper };

export function settingsAt(scale: keyof typeof scales, effort: number): Settings {
  const { both, single, fineTuning, ...rest } = scales[scale];
  return {
    ...rest,
    both: withEffort(both, effort),
    single: withEffort(single, effort),
    fineTuning: withEffort(fineTuning, effort),
  };
}
