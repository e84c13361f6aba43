// What `train` does where the user says nothing. docs/training.md tells which of these were tried, and on what.
import { type Architecture, architectureSchema } from "./architecture.ts";
import { type Training, trainingSchema } from "./training.ts";

/** With these a model trains as plainly as the Transformer's paper has it. Presets start from them. */
export const plain = {
  dropout: 0.1,
  attentionDropout: 0,
  activationDropout: 0,
  labelSmoothing: 0.1,
  subwordDropout: 0,
  averageOver: 0,
  batchTokens: 2048,
  accumulate: 1,
  learningRate: 0.001,
  warmup: 400,
  validateEvery: 250,
} as const;

export type SizedOption = keyof typeof plain;

export const sizedOptions = Object.keys(plain) as SizedOption[];

const scarce = {
  ...plain,
  feedForward: 512,
  dropout: 0.3,
  attentionDropout: 0.1,
  activationDropout: 0.3,
  labelSmoothing: 0.5,
  batchTokens: 1024,
  learningRate: 0.002,
  validateEvery: 500,
};
const modest = { ...plain, dropout: 0.2, learningRate: 0.002, validateEvery: 500 };
const ample = { ...modest, dropout: 0.1, validateEvery: 1000 };
const large = {
  ...plain,
  ...{ layers: 6, width: 512, heads: 8, feedForward: 2048 },
  batchTokens: 4096,
  accumulate: 4,
  warmup: 4000,
  validateEvery: 2000,
};

const tiers = [
  { below: 15_000, settings: scarce },
  { below: 60_000, settings: modest },
  { below: 500_000, settings: ample },
  { below: Infinity, settings: large },
];

const fineTuning = { learningRate: 0.001, warmup: 100 };

/** The parent's pairs already keep the child from overfitting. They fill half of each batch. */
const rehearsal = {
  below: 15_000,
  settings: { dropout: 0.2, activationDropout: 0.1, labelSmoothing: 0.2, batchTokens: 2048, averageOver: 200 },
};

/** An LSTM needs a higher rate. No fingerprint covers this, so a change must raise the version of `train`. */
export const recurrentDefaults = {
  learningRate: 0.005,
  labelSmoothing: 0.1,
  attentionDropout: 0,
  activationDropout: 0,
};

/**
 * A published parent is large and has converged, so it goes on much as it was trained, at a low rate. No fingerprint
 * covers this either.
 */
export const publishedDefaults = {
  learningRate: 0.0001,
  warmup: 200,
  dropout: 0.1,
  attentionDropout: 0,
  activationDropout: 0,
  labelSmoothing: 0.1,
};

const fingerprintOf = (tables: unknown[]) =>
  [...JSON.stringify(tables)]
    .reduce((hash, character) => (Math.imul(hash, 31) + character.charCodeAt(0)) >>> 0, 0)
    .toString(16);

/** Goes into the key of a training that leaves options open, so that it runs again when its tables change. */
export const sizingFingerprint = (mayRehearse = false) =>
  fingerprintOf([tiers, fineTuning, ...(mayRehearse ? [rehearsal] : [])]);

/** Whether a child also trains on its parent's pairs: always, or only if its own are few. */
export type Rehearse = true | "if-few";

export const rehearses = (pairs: number, rehearse?: Rehearse) =>
  rehearse === true || (rehearse === "if-few" && pairs < rehearsal.below);

/** What the options that a plan leaves open become, for this many training pairs. */
export function sizedDefaults(pairs: number, hasParent: boolean, rehearse?: Rehearse): Architecture & Training {
  const settings = {
    ...tiers.find(({ below }) => pairs < below)!.settings,
    ...(hasParent && fineTuning),
    ...(rehearse && pairs < rehearsal.below && rehearsal.settings),
  };
  return { ...architectureSchema.strip().parse(settings), ...trainingSchema.strip().parse(settings) };
}
