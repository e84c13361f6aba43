// Scaled dot-product attention on grids of [sentences, heads, length, head size], and its gradient.
// At the lengths of sentences, two products and a softmax are faster on a CPU than libtorch's fused kernel.
import * as aten from "./aten.ts";
import type { Tensor } from "./bridge.ts";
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

/** libtorch's own kernels work row by row, and rows as short as sentences leave them several times slower. */
function softmax(scores: Tensor): Tensor {
  const powers = aten.exp_(aten.add_(scores, aten.maxAlong(scores, [-1], true), -1));
  return aten.div_(powers, aten.sumAlong(powers, [-1], true));
}

/** It overwrites `gradient`. */
function softmaxBackward(gradient: Tensor, weights: Tensor): Tensor {
  const weighted = aten.mul_(gradient, weights);
  return aten.addcmul_(weighted, weights, aten.sumAlong(weighted, [-1], true), -1);
}

export function attend(
  [queries, keys, values]: [Tensor, Tensor, Tensor],
  mask?: Tensor,
  drawDropoutMask?: (weights: Tensor) => Tensor | undefined,
  scale = scaleOf(queries),
): { output: Tensor; attended: Attended } {
  const products = aten.matmul(queries, transposed(keys));
  const scores = mask === undefined ? aten.mulScalar_(products, scale) : aten.add(mask, products, scale);
  const weights = softmax(scores);
  const dropoutMask = drawDropoutMask?.(weights);
  const output = aten.matmul(dropOut(weights, dropoutMask), values);
  return { output, attended: { queries, keys, values, weights, dropoutMask } };
}

/** Writes the gradients of the queries, keys and values into the three grids of `into`. */
export function attendBackward(gradient: Tensor, attended: Attended, into: Tensor[]): void {
  const { queries, keys, values, weights, dropoutMask } = attended;
  const ofWeights = dropOut(aten.matmul(gradient, transposed(values)), dropoutMask);
  const ofProducts = aten.mulScalar_(softmaxBackward(ofWeights, weights), scaleOf(queries));
  aten.matmulInto(ofProducts, keys, into[0]!);
  aten.matmulInto(transposed(ofProducts), queries, into[1]!);
  aten.matmulInto(transposed(dropOut(weights, dropoutMask)), gradient, into[2]!);
}
