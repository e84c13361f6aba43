// The study's two configurations and Kunar's own recipe, at each scale.
import { presets, type TrainSettings } from "kunar";
import type { Limited } from "./choose.ts";

export interface Configuration {
  /** The size of the vocabulary that parent and child share. */
  pieces: number;
  parent: Limited;
  child: Limited;
  /** The child without a parent has a vocabulary of this size for each side. */
  piecesAlone: number;
  alone: Limited;
}

interface Scale {
  standard: Configuration;
  optimized: Configuration;
  /** Its parent trains no longer than the standard one. What the child leaves open is sized from the data. */
  kunar: Pick<Configuration, "parent" | "child">;
}

/** After Araabi and Monz (2020). */
const optimizations = { heads: 2, labelSmoothing: 0.6, subwordDropout: { target: 0.1 } };

/** Appendix B. It lists no reset of the optimiser, so the child inherits its parent's. */
function published(pieces: number, changes: TrainSettings): Configuration {
  const settings = { ...presets.base, tiedEmbeddings: false, seed: 3435, ...changes };
  return { pieces, piecesAlone: pieces, parent: settings, child: { ...settings, inherit: true }, alone: settings };
}

const paper: Scale = {
  standard: published(32_768, { maxLength: 192 }),
  optimized: published(5000, { ...optimizations, layers: 5, feedForward: 512, maxLength: 175 }),
  kunar: { parent: { ...presets.base, seed: 3435 }, child: { maxSteps: 100_000 } },
};

const smallParent = { ...presets.small, maxLength: 40, maxSteps: 7500, validateEvery: 1500 };
// Chosen on the dev set, for the child with a parent and for the child alone.
const regularised = {
  ...presets.small,
  batchTokens: 1024,
  dropout: 0.3,
  activationDropout: 0.3,
  attentionDropout: 0.1,
  labelSmoothing: 0.5,
  validateEvery: 500,
};
const fineTuned = { ...regularised, learningRate: 0.001, warmup: 100, maxSteps: 3000 };
const narrow = { ...optimizations, layers: 2, feedForward: 256 };

const small: Scale = {
  standard: {
    pieces: 8000,
    piecesAlone: 2500,
    parent: smallParent,
    child: fineTuned,
    alone: { ...regularised, feedForward: 512, dropout: 0.4, maxSteps: 4000 },
  },
  optimized: {
    pieces: 2500,
    piecesAlone: 2500,
    parent: { ...smallParent, ...narrow, maxSteps: 4500 },
    child: { ...fineTuned, ...narrow },
    alone: { ...regularised, ...narrow, maxSteps: 4000 },
  },
  // Half of each child's batch is the parent's data, so Hindi gets as much as 7,000 of the parent's updates.
  kunar: { parent: { ...smallParent, maxSteps: 6000 }, child: { maxSteps: 2000 } },
};

const brief = { ...presets.tiny, layers: 1, maxLength: 40, maxSteps: 100 };
const briefly = (settings: Limited): Configuration => ({
  pieces: 1000,
  piecesAlone: 600,
  parent: settings,
  child: settings,
  alone: settings,
});

const smoke: Scale = {
  standard: briefly(brief),
  optimized: briefly({ ...brief, ...optimizations }),
  kunar: { parent: brief, child: { maxSteps: 100 } },
};

export const scales = { small, smoke, paper };
