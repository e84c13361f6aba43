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
  /** What it leaves open is sized from the data. */
  kunar: Limited;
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
  kunar: { clipNorm: 1, maxSteps: 10_000 },
};

const quick = { ...learning, learningRate: 0.005, dropout: 0.2, maxLength: 64, validateEvery: 500 };

const small: Scale = {
  shape: { ...shape, width: 256 },
  words: 6000,
  parentPairs: 30_000,
  parent: { ...quick, maxSteps: 3000, validateEvery: 1500 },
  child: { ...quick, maxSteps: 1200 },
  alone: { ...quick, maxSteps: 1500 },
  kunar: { clipNorm: 1, maxSteps: 1200 },
};

const brief = { ...quick, maxLength: 40, maxSteps: 30 };

const smoke: Scale = {
  shape: { ...shape, layers: 1, width: 64, embeddingSize: 32 },
  words: 1000,
  parentPairs: 1000,
  parent: brief,
  child: brief,
  alone: brief,
  kunar: { maxSteps: 30 },
};

export const scales = { small, smoke, paper };
