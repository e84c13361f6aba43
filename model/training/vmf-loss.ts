// The von Mises-Fisher loss of a model that predicts vectors (Kumar and Tsvetkov 2019), as its authors train with it:
// -log C(k) + ln(1 + k) (0.2 - cos), where k is the prediction's length and cos its cosine with the gold vector.
import * as aten from "../../tensor/aten.ts";
import { DType, type Tensor } from "../../tensor/bridge.ts";
import { shapeOf } from "../../tensor/host.ts";
import { scope } from "../../tensor/scope.ts";

const COSINE_OFFSET = 0.2;
const SHORTEST = 1e-6;

/** Below this the expansion in `normalizer` is too rough. */
export const FEWEST_DIMENSIONS = 16;

const times = (x: Tensor, factor: number) => aten.mulScalar_(aten.addScalar(x, 0), factor);

/**
 * -log C(k) and its slope. The Bessel function in C underflows for short vectors, so its logarithm is taken from Debye's
 * expansion, in which the powers of k cancel. For 300 dimensions that is exact to six digits, at every length.
 */
export function normalizer(lengths: Tensor, dimensions: number): { value: Tensor; slope: Tensor } {
  const order = dimensions / 2 - 1;
  return scope(() => {
    const s = aten.sqrt(aten.addScalar(aten.mul(lengths, lengths), order ** 2));
    const power = (exponent: number) => aten.pow(s, exponent);
    const total = (terms: [factor: number, term: Tensor][]) =>
      terms.reduce((sum, [factor, term]) => aten.add_(sum, term, factor), times(s, 0));
    const value = total([
      [1, s],
      [-order, aten.log(aten.addScalar(s, order))],
      [-1 / 2, aten.log(s)],
      [1 / 8, power(-1)],
      [(-5 * order ** 2) / 24, power(-3)],
    ]);
    const slopeOverLength = total([
      [1, aten.reciprocal(aten.addScalar(s, order))],
      [-1 / 2, power(-2)],
      [-1 / 8, power(-3)],
      [(5 * order ** 2) / 8, power(-5)],
    ]);
    return {
      value: aten.addScalar_(value, ((dimensions - 1) / 2) * Math.log(2 * Math.PI)),
      slope: aten.mul(slopeOverLength, lengths),
    };
  });
}

/** The summed loss and its gradient. `gold` is of unit vectors, and rows of `predicted` beyond it are filler. */
export function vmfGradient(predicted: Tensor, gold: Tensor, dtype: DType, fp16Factor?: Tensor) {
  return scope(() => {
    const [tokens, dimensions] = shapeOf(gold) as [number, number];
    const gradient = times(aten.to(predicted, DType.float32), 0);
    const vectors = aten.to(aten.narrow(predicted, 0, 0, tokens), DType.float32);
    const lengths = aten.clamp(aten.normAlong(vectors, 2, [1], true), SHORTEST);
    const directions = aten.div(vectors, lengths);
    const cosines = aten.sumAlong(aten.mul(directions, gold), [1], true);
    const { value, slope } = normalizer(lengths, dimensions);
    const weight = aten.log1p(lengths);
    const shortfall = aten.addScalar_(times(cosines, -1), COSINE_OFFSET);

    // Along the prediction the gradient sets its length; across it, it turns the prediction towards the gold vector.
    const turn = aten.div(weight, lengths);
    const along = aten.addcmul(aten.add(slope, aten.div(shortfall, aten.addScalar(lengths, 1))), turn, cosines);
    aten.addcmul_(aten.copy_(aten.narrow(gradient, 0, 0, tokens), aten.mul(directions, along)), gold, turn, -1);
    if (fp16Factor) aten.mul_(gradient, fp16Factor);
    return {
      gradient: aten.to(gradient, dtype),
      loss: aten.sum(aten.addcmul(value, weight, shortfall), DType.float64),
    };
  });
}
