// Scaled dot-product attention on grids of [sentences, heads, length, head size], and its gradient.
// At the lengths of sentences, two products and a softmax are faster on a CPU than libtorch's fused kernel.
import * as aten from "./aten.ts";
import type { DType, Tensor } from "./bridge.ts";
import { shapeOf } from "./host.ts";

export interface Attended {
  queries: Tensor;
  keys: Tensor;
  values: Tensor;
  /** [sentences, heads, queries, keys] */
  weights: Tensor;
  dropoutMask?: Tensor;
}

const transposed = (grid: Tensor) => aten.transpose(grid, 2, 3);
const scaleOf = (grid: Tensor) => shapeOf(grid).at(-1)! ** -0.5;
const dropOut = (weights: Tensor, mask?: Tensor) => (mask === undefined ? weights : aten.mul(weights, mask));

export function attend(
  [queries, keys, values]: [Tensor, Tensor, Tensor],
  mask?: Tensor,
  drawDropoutMask?: (weights: Tensor) => Tensor | undefined,
): { output: Tensor; attended: Attended } {
  const products = aten.matmul(queries, transposed(keys));
  const scale = scaleOf(queries);
  const scores = mask === undefined ? aten.mulScalar_(products, scale) : aten.add(mask, products, scale);
  const weights = aten.softmax(scores, -1);
  const dropoutMask = drawDropoutMask?.(weights);
  const output = aten.matmul(dropOut(weights, dropoutMask), values);
  return { output, attended: { queries, keys, values, weights, dropoutMask } };
}

/** Writes the gradients of the queries, keys and values into the three grids of `into`. */
export function attendBackward(gradient: Tensor, attended: Attended, dtype: DType, into: Tensor[]): void {
  const { queries, keys, values, weights, dropoutMask } = attended;
  const ofWeights = dropOut(aten.matmul(gradient, transposed(values)), dropoutMask);
  const ofProducts = aten.mulScalar_(aten.softmaxBackward(ofWeights, weights, -1, dtype), scaleOf(queries));
  aten.matmulInto(ofProducts, keys, into[0]!);
  aten.matmulInto(transposed(ofProducts), queries, into[1]!);
  aten.matmulInto(transposed(dropOut(weights, dropoutMask)), gradient, into[2]!);
}
