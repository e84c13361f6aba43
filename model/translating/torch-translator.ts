import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../plan/errors.ts";
import { DType } from "../../tensor/bridge.ts";
import { Weights } from "../../tensor/weights.ts";
import { weightSpecs } from "../networks.ts";
import { loadDescription, loadWeights, type ModelDescription, shapeOfModel } from "../saved-model.ts";
import { ensembleOf } from "./ensemble.ts";
import { searcherOn } from "./searcher.ts";
import { TorchDecoder } from "./torch-decoder.ts";
import { type Translator, translatorOf } from "./translator.ts";

/** Several folders make an ensemble. */
export function loadTorchTranslator(models: string | readonly string[], { device }: { device: string }): Translator {
  const { description, members, free } = loadMembers([models].flat(), device);
  return translatorOf(description, searcherOn(ensembleOf(members.map(({ decoder }) => decoder)), device), free);
}

/** They compute in fp32, so that a result does not depend on its batch. */
export function loadMembers(folders: readonly string[], device: string) {
  const descriptions = folders.map(loadDescription);
  if (!descriptions.every((other) => isDeepStrictEqual(textHandlingOf(other), textHandlingOf(descriptions[0]!)))) {
    throw new UserError("the models of an ensemble must have the same vocabulary and the same text steps.");
  }
  const members = descriptions.map((description, index) => {
    const shape = shapeOfModel(description);
    const weights = new Weights(weightSpecs(shape), { device, dtype: DType.float32 });
    loadWeights(folders[index]!, weights.master);
    return { weights, decoder: new TorchDecoder(weights, shape) };
  });
  function free(): void {
    for (const part of members.flatMap(Object.values)) part.free();
  }
  return { description: descriptions[0]!, members, free };
}

function textHandlingOf({ vocabulary: { source, target }, sides }: ModelDescription) {
  return [source.learnt, source.rules, target.learnt, sides.source.pipeline];
}
