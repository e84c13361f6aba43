import { readDescriptionFile } from "../../model/description-file.ts";
import { outputLayerOf, tablesOf } from "../../model/network.ts";
import { loadWeights, type ModelDescription, shapeOfModel } from "../../model/saved-model.ts";
import { frequencyBias } from "../../model/training/frequency-bias.ts";
import { drawInitialWeights } from "../../model/training/initial-weights.ts";
import type { Block } from "../../model/training/token-files.ts";
import { setEmbeddings, setOutputVectors } from "../../model/training/vector-weights.ts";
import { FEWEST_DIMENSIONS } from "../../model/training/vmf-loss.ts";
import { vectorsForPieces } from "../../model/vectors/for-pieces.ts";
import { architectureOf } from "../../plan/architecture.ts";
import { UserError } from "../../plan/errors.ts";
import type { TrainOptions } from "../../plan/steps/train.ts";
import type { Training } from "../../plan/training.ts";
import { overwrite } from "../../tensor/host.ts";
import type { NamedTensors } from "../../tensor/weights.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import type { StepContext } from "../step.ts";

/** The model that a training makes, and how to fill its first weights. */
export async function startingPoint(
  { input, inputs }: StepContext<"train">,
  options: TrainOptions & Pick<Training, "labelSmoothing">,
  blocks: Block[],
) {
  const [parent] = inputs("model");
  const vocabulary = loadVocabulary(input("vocabulary"));
  const vectorsIn = async (role: string, side: "source" | "target") =>
    inputs(role).length > 0 ? vectorsForPieces(input(role), vocabulary[side]) : undefined;
  const embeddings = {
    source: await vectorsIn("sourceVectors", "source"),
    target: await vectorsIn("targetVectors", "target"),
  };
  const outputVectors = await vectorsIn("outputVectors", "target");
  const inherited = parent ? readDescriptionFile(parent) : undefined;
  const architecture = inherited?.architecture ?? {
    ...architectureOf(options),
    outputDimensions: outputVectors?.dimensions,
  };
  if (outputVectors && outputVectors.dimensions < FEWEST_DIMENSIONS) {
    throw new UserError(`"outputVectors" need at least ${FEWEST_DIMENSIONS} dimensions.`);
  }
  const description: ModelDescription = {
    architecture,
    sides: options.sides,
    vocabulary,
    published: inherited?.published,
  };
  const shape = shapeOfModel(description);
  const tables = tablesOf(shape);
  const needsBias = !parent && shape.architecture === "lstm" && !shape.outputDimensions;
  const bias = needsBias && (await frequencyBias(blocks, shape.targetSize, options.labelSmoothing));

  function fill(weights: NamedTensors): void {
    if (parent) loadWeights(parent, weights);
    else drawInitialWeights(weights, options.seed);
    if (bias) overwrite(weights.get(outputLayerOf(shape).bias), bias);
    for (const side of ["source", "target"] as const) {
      if (embeddings[side]) setEmbeddings(weights.get(tables[side]), embeddings[side]);
    }
    if (architecture.outputDimensions) setOutputVectors(weights.get(tables.output), vocabulary.target, outputVectors);
  }
  return { description, fill };
}
