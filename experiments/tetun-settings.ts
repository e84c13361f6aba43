// The settings of the Tetun study at each scale.
import { presets, type TrainSettings } from "kunar";
import type { Limited } from "./choose.ts";

interface Scale {
  /** The study's recurrent model, and the size of its word vectors. */
  shape: TrainSettings & { embeddingSize: number };
  /** The most words on each side. */
  words: number;
  parentPairs: number;
  parent: Limited;
  child: Limited;
  alone: Limited;
  /** What its child leaves open is sized from the data. */
  kunar: { pieces: number; parent: Limited; child: Limited };
}

const { architecture, layers, width, embeddingSize, ...learning } = presets.lstm;
const shape = { architecture, layers, width, embeddingSize };

const paper: Scale = {
  shape,
  words: 50_000,
  parentPairs: 30_000,
  parent: { ...learning, maxSteps: 30_000 },
  child: { ...learning, maxSteps: 10_000 },
  alone: { ...learning, maxSteps: 10_000 },
  kunar: { pieces: 8000, parent: { maxSteps: 100_000 }, child: { maxSteps: 100_000 } },
};

const quick = { ...learning, learningRate: 0.005, dropout: 0.2, maxLength: 64, validateEvery: 500 };
const compact = {
  ...presets.small,
  layers: 2,
  feedForward: 512,
  batchTokens: 1024,
  learningRate: 0.0015,
  warmup: 200,
  dropout: 0,
};

const small: Scale = {
  shape: { ...shape, width: 256 },
  words: 6000,
  parentPairs: 30_000,
  parent: { ...quick, maxSteps: 3000, validateEvery: 1500 },
  child: { ...quick, maxSteps: 1200 },
  alone: { ...quick, maxSteps: 1500 },
  // As many tokens as the study's parent and child get.
  kunar: {
    pieces: 4000,
    parent: { ...compact, maxLength: 64, maxSteps: 2200, validateEvery: 1100 },
    child: { maxSteps: 1000 },
  },
};

const brief = { ...quick, maxLength: 40, maxSteps: 30 };

const smoke: Scale = {
  shape: { ...shape, layers: 1, width: 64, embeddingSize: 32 },
  words: 1000,
  parentPairs: 1000,
  parent: brief,
  child: brief,
  alone: brief,
  kunar: { pieces: 800, parent: { ...presets.tiny, layers: 1, maxLength: 40, maxSteps: 30 }, child: { maxSteps: 30 } },
};

export const scales = { small, smoke, paper };
