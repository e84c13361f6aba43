import { expect, onTestFinished } from "vitest";
import { drawInitialWeights } from "../../model/training/initial-weights.ts";
import { Learner } from "../../model/training/learner.ts";
import { trainingSchema } from "../../plan/training.ts";
import * as aten from "../../tensor/aten.ts";
import { DType } from "../../tensor/bridge.ts";
import { seededRandom } from "../../tensor/random.ts";
import { scope } from "../../tensor/scope.ts";

/** `npm run test:card` makes it a card. */
export const device = process.env.KUNAR_TEST_DEVICE ?? "cpu";

export const tinyShape = {
  layers: 2,
  width: 8,
  heads: 2,
  feedForward: 12,
  tiedEmbeddings: true,
  sourceSize: 13,
  targetSize: 13,
  sharedVocabulary: true,
};

/** Changes to `tinyShape`. */
export const tinyLstm = { architecture: "lstm", embeddingSize: 6, bidirectional: false, tiedEmbeddings: false };

/** Freed when the test ends. */
export function tinyLearner({ shape = {}, precision = "float32", ...training } = {}) {
  const settings = trainingSchema.parse({ dropout: 0, ...training });
  const learner = new Learner({ ...tinyShape, ...shape }, settings, { device, dtype: DType[precision] });
  learner.start((weights) => drawInitialWeights(weights, settings.seed));
  onTestFinished(() => learner.free());
  return learner;
}

export const askForTooMuch = () => scope(() => void aten.empty([2 ** 45], DType.float32, undefined, device));

export const example = (source, target) => ({ source: Int32Array.from(source), target: Int32Array.from(target) });

/** The target is the source backwards. */
export function reversals(count, { seed = 1, longest = 6, pieces = tinyShape.sourceSize } = {}) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => {
    const ids = Array.from({ length: 1 + random(longest) }, () => 3 + random(pieces - 3));
    return example(ids, ids.toReversed());
  });
}

export function expectClose(actual, expected, tolerance, label = "") {
  expect(actual.length, label).toBe(expected.length);
  const gap = Math.max(...Array.from(actual, (value, index) => Math.abs(value - expected[index])));
  expect(gap, label).toBeLessThan(tolerance);
}
