import { describe, expect, test } from "vitest";
import * as aten from "../../tensor/aten.ts";
import { bridge, DType } from "../../tensor/bridge.ts";
import { DropoutMasks } from "../../tensor/dropout.ts";
import { overwrite, toFloats, upload, uploadIndices } from "../../tensor/host.ts";
import { free, keep, kept, scope } from "../../tensor/scope.ts";

const floats = (...values) => upload(Float32Array.from(values), [values.length], "cpu", DType.float32);

describe("scopes", () => {
  test("free all but what they return or keep, also after an error", () => {
    const before = bridge().countTensors();
    const survivor = kept(() => {
      const { sum } = scope(() => ({ sum: aten.add(floats(1, 2), floats(3, 4)) }));
      expect(bridge().countTensors()).toBe(before + 1);
      return sum;
    });
    expect(() => scope(() => aten.add(floats(1, 2), floats(1, 2, 3)))).toThrow(/aten::add: The size/);
    expect([...toFloats(survivor)]).toEqual([4, 6]);
    free(survivor);
    expect(bridge().countTensors()).toBe(before);
  });

  test("a freed handle is an error, and never another tensor", () => {
    let stale = 0n;
    scope(() => {
      stale = floats(1);
    });
    scope(() => {
      floats(2);
      expect(() => toFloats(stale)).toThrow("this tensor has been freed");
    });
  });

  test("an operator that returns its own input gives a handle of its own", () => {
    const original = scope(() => keep(floats(7)));
    scope(() => void aten.to(original, DType.float32));
    expect([...toFloats(original)]).toEqual([7]);
    free(original);
  });

  test("refuse what would leak", () => {
    expect(() => floats(1)).toThrow("outside every scope");
    expect(() => scope(() => floats(1))).toThrow("must be kept");
    expect(() => scope(async () => {})).toThrow("cannot span an await");
  });
});

test("a whole number leaves an integer tensor an integer", () =>
  scope(() => {
    const indices = aten.addScalar(uploadIndices(Int32Array.of(0, 1), "cpu"), 1);
    expect([...toFloats(aten.indexSelect(floats(5, 6, 7), 0, indices))]).toEqual([6, 7]);
  }));

test("wrong arguments and failed allocations are short errors", () =>
  scope(() => {
    expect(() => aten.add(floats(1), 2)).toThrow("expected a tensor");
    expect(() => overwrite(floats(1, 2), Float32Array.of(1))).toThrow("invalid for input of size 1");
    expect(() => aten.empty([2 ** 58], DType.float32, undefined, "cpu")).toThrow(/^.{0,100}allocate.{0,200}$/);
  }));

test("dropout masks have the rate asked for, keep the mean, and follow from their position alone", () => {
  const placement = { device: "cpu", dtype: DType.float32 };
  const draw = (masks, update, size = 100_000) =>
    scope(() => {
      masks.startBatch(update);
      return toFloats(masks.maskFor(aten.empty([size], DType.float32, undefined, "cpu"), 0.3));
    });
  const [masks, resumed] = [new DropoutMasks(1, placement), new DropoutMasks(1, placement)];
  draw(masks, 0, 3_000_000);
  const [first, second] = [draw(masks, 1), draw(masks, 2)];
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
  expect(mean(first.map((value) => value === 0))).toBeCloseTo(0.3, 2);
  expect(mean(first)).toBeCloseTo(1, 1);
  expect(mean(first.map((value, index) => value === 0 && second[index] === 0))).toBeCloseTo(0.09, 2);
  expect(Buffer.from(draw(resumed, 2).buffer).equals(Buffer.from(second.buffer))).toBe(true);
  masks.free();
  resumed.free();
});
