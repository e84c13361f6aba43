// From a shape to its architecture's network and weights.
import { embeddingSizeOf } from "../plan/architecture.ts";
import type { Operations, WeightSpec } from "../tensor/operations.ts";
import { Lstm, lstmWeights } from "./lstm.ts";
import { headWeights, type ModelShape, type Network, tablesOf } from "./network.ts";
import { Transformer, transformerWeights } from "./transformer.ts";

export function networkOf<Value, Layout>(ops: Operations<Value, Layout>, shape: ModelShape): Network<Value, Layout> {
  return shape.architecture === "lstm" ? new Lstm(ops, shape) : new Transformer(ops, shape);
}

export function weightSpecs(shape: ModelShape): WeightSpec[] {
  const { width, sourceSize, targetSize, outputDimensions } = shape;
  const shapes = shape.architecture === "lstm" ? lstmWeights(shape) : transformerWeights(shape);
  for (const [name, size] of headWeights(shape)) shapes.set(name, size);
  const [tables, size] = [tablesOf(shape), embeddingSizeOf(shape)];
  shapes.set(tables.source, [sourceSize, size]).set(tables.target, [targetSize, size]);
  shapes.set(tables.output, [targetSize, outputDimensions ?? width]).set("output.bias", [targetSize]);
  return [...shapes].map(([name, size]) => ({ name, shape: size }));
}
