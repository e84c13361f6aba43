import { isDeepStrictEqual } from "node:util";
import { UserError } from "../plan/errors.ts";
import { translateSchema } from "../plan/steps/translate.ts";
import { DType } from "../tensor/bridge.ts";
import { Weights } from "../tensor/weights.ts";
import { compilePipeline } from "../text/pipeline.ts";
import { ensembleOf } from "./ensemble.ts";
import { loadDescription, loadWeights, type ModelDescription, shapeOfModel } from "./saved-model.ts";
import { TorchDecoder } from "./torch-decoder.ts";
import { weightSpecs } from "./transformer.ts";
import { type Translation, type TranslationControl, translateTexts } from "./translate.ts";

/** Takes raw text. Calls take turns. */
export interface Translator {
  /** One line for each text. */
  translate(texts: readonly string[], options?: Partial<TranslationControl>): Promise<string[]>;
  /** Up to `nBest` scored translations of each text. */
  candidates(texts: readonly string[], options?: Partial<TranslationControl>): Promise<Translation[][]>;
  free(): void;
}

/** Several folders make an ensemble. It computes in fp32, so that a translation does not depend on its batch. */
export function loadTranslator(models: string | readonly string[], { device }: { device: string }): Translator {
  const folders = [models].flat();
  const descriptions = folders.map(loadDescription);
  const { vocabulary, sides } = descriptions[0]!;
  if (!descriptions.every((other) => isDeepStrictEqual(textHandlingOf(other), textHandlingOf(descriptions[0]!)))) {
    throw new UserError("the models of an ensemble must have the same vocabulary and the same text steps.");
  }
  const members = descriptions.map((description, index) => {
    const shape = shapeOfModel(description);
    const weights = new Weights(weightSpecs(shape), { device, dtype: DType.float32 });
    loadWeights(folders[index]!, weights.master);
    return { weights, decoder: new TorchDecoder(weights, shape) };
  });
  const decoder = ensembleOf(members.map((member) => member.decoder));
  const prepare = compilePipeline(sides.source.pipeline);

  let turn: Promise<unknown> = Promise.resolve();
  const candidates: Translator["candidates"] = (texts, options = {}) => {
    const control = { ...options, ...translateSchema.strip().parse(options) };
    const result = turn.then(() => translateTexts(decoder, vocabulary, texts.map(prepare), control));
    turn = result.catch(() => {});
    return result;
  };
  return {
    candidates,
    translate: async (texts, options) => (await candidates(texts, options)).map(([best]) => best!.text),
    free() {
      for (const part of members.flatMap(Object.values)) part.free();
    },
  };
}

function textHandlingOf({ vocabulary: { source, target }, sides }: ModelDescription) {
  return [source.learnt, target.learnt, sides.source.pipeline];
}
