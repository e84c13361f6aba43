import fc from "fast-check";
import { expect, test } from "vitest";
import { normalizer, vmfGradient } from "../../model/training/vmf-loss.ts";
import * as aten from "../../tensor/aten.ts";
import { DType } from "../../tensor/bridge.ts";
import { toFloats, upload } from "../../tensor/host.ts";
import { scope } from "../../tensor/scope.ts";
import { device, expectClose } from "../support/tiny-model.ts";

const tensorOf = (rows, dtype = DType.float32) =>
  upload(Float32Array.from(rows.flat()), [rows.length, rows[0].length], device, dtype);

function normalizerAt(length, dimensions) {
  return scope(() => {
    const { value, slope } = normalizer(tensorOf([[length]]), dimensions);
    return [aten.item(value), aten.item(slope)];
  });
}

/** By the Bessel function's power series, summed in logarithms. */
function exactly(length, dimensions) {
  const order = dimensions / 2 - 1;
  const terms = [0];
  for (let n = 1; n <= order; n++) terms[0] -= Math.log(2 * n);
  for (let n = 1; n < 3000; n++) terms.push(terms.at(-1) + Math.log(length ** 2 / 4 / n / (n + order)));
  const largest = Math.max(...terms);
  const sum = terms.reduce((total, term) => total + Math.exp(term - largest), 0);
  return (dimensions / 2) * Math.log(2 * Math.PI) + largest + Math.log(sum);
}

test.each([
  [10, -427.4403, 0.033297],
  [100, -411.7477, 0.302916],
  [1000, 230.9677, 0.86155],
])("in 300 dimensions, a length of %d has the exact normaliser and slope", (length, value, slope) => {
  const [ours, ourSlope] = normalizerAt(length, 300);
  expect(ours).toBeCloseTo(value, 3);
  expect(ourSlope).toBeCloseTo(slope, 5);
});

test("the normaliser is right at every length, also where the Bessel function underflows", () => {
  const lengths = fc.oneof(
    fc.double({ min: 1e-12, max: 1, noNaN: true }),
    fc.double({ min: 1, max: 1000, noNaN: true }),
  );
  fc.assert(
    fc.property(lengths, fc.integer({ min: 8, max: 256 }), (length, half) => {
      expect(Math.abs(normalizerAt(length, 2 * half)[0] - exactly(length, 2 * half))).toBeLessThan(0.003);
    }),
  );
});

test("the gradient is that of the loss, and filler rows get none", () => {
  const vector = fc
    .array(fc.integer({ min: -30, max: 30 }), { minLength: 32, maxLength: 32 })
    .filter((row) => Math.hypot(...row) > 5);
  fc.assert(
    fc.property(vector, vector, (whole, direction) => {
      const [predicted, gold] = [
        whole.map((value) => value / 10),
        direction.map((value) => value / Math.hypot(...direction)),
      ];
      const lossAt = (point) => {
        const length = Math.hypot(...point);
        const cosine = point.reduce((sum, value, index) => sum + value * gold[index], 0) / length;
        return exactly(length, 32) + Math.log1p(length) * (0.2 - cosine);
      };
      const [loss, gradient] = scope(() => {
        const result = vmfGradient(tensorOf([predicted, predicted]), tensorOf([gold]), DType.float32);
        return [aten.item(result.loss), toFloats(result.gradient)];
      });
      const slopes = predicted.map(
        (value, at) => (lossAt(predicted.with(at, value + 1e-4)) - lossAt(predicted.with(at, value - 1e-4))) / 2e-4,
      );
      expect(loss).toBeCloseTo(lossAt(predicted), 2);
      expectClose(gradient, [...slopes, ...slopes.map(() => 0)], 2e-4);
    }),
    { numRuns: 10 },
  );
});

test("a prediction of no length has a finite loss and gradient", () => {
  const [zero, gold] = [Array(32).fill(0), Array(32).fill(0).with(0, 1)];
  scope(() => {
    const { loss, gradient } = vmfGradient(tensorOf([zero]), tensorOf([gold]), DType.float32);
    expect(aten.item(loss)).toBeCloseTo(exactly(1e-9, 32), 2);
    expect(toFloats(gradient)[0]).toBeCloseTo(-1, 3);
  });
});
