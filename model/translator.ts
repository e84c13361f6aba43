import { searchSchema } from "../plan/steps/evaluate.ts";
import { DType } from "../tensor/bridge.ts";
import { Weights } from "../tensor/weights.ts";
import { compilePipeline } from "../text/pipeline.ts";
import { loadDescription, loadWeights, shapeOfModel } from "./saved-model.ts";
import { TorchDecoder } from "./torch-decoder.ts";
import { weightSpecs } from "./transformer.ts";
import { type TranslationControl, translateTexts } from "./translate.ts";

export interface Translator {
  /** Takes raw text, and gives one line for each text. Calls take turns. */
  translate(texts: readonly string[], options?: Partial<TranslationControl>): Promise<string[]>;
  free(): void;
}

/** Computes in fp32, so that a sentence's translation does not depend on its batch. */
export function loadTranslator(folder: string, { device }: { device: string }): Translator {
  const description = loadDescription(folder);
  const shape = shapeOfModel(description);
  const weights = new Weights(weightSpecs(shape), { device, dtype: DType.float32 });
  loadWeights(folder, weights.master);
  const decoder = new TorchDecoder(weights, shape);
  const prepare = compilePipeline(description.sides.source.pipeline);
  let turn: Promise<unknown> = Promise.resolve();
  return {
    translate(texts, options = {}) {
      const control = { ...options, ...searchSchema.strip().parse(options) };
      const result = turn.then(() => translateTexts(decoder, description.vocabulary, texts.map(prepare), control));
      turn = result.catch(() => {});
      return result;
    },
    free() {
      decoder.free();
      weights.free();
    },
  };
}
