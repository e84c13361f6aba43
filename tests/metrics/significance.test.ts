import { expect, test } from "vitest";
import { estimate, intervalOf, pairedTest } from "../../metrics/significance.ts";
import { seededRandom } from "../../tensor/random.ts";

// A plain mean, for which the right answers are in any textbook.
const mean = { highest: Infinity, score: ([sum, count]) => sum / count };
const of = (name, ...runs) =>
  estimate(
    mean,
    runs.map((values) => values.map((value) => [value, 1])),
    name,
  );
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function normalDraws(seed) {
  const random = seededRandom(seed);
  return () => times(12, () => random(1e6) / 1e6).reduce((sum, value) => sum + value) - 6;
}

const alternating = times(400, (index) => (index % 2 ? 40 : 60));

test("an interval is 1.96 standard errors to each side, and the same every time", () => {
  const interval = intervalOf(of("a", alternating), mean);
  expect(Math.abs(interval[0] - 49.02)).toBeLessThan(0.15);
  expect(Math.abs(interval[1] - 50.98)).toBeLessThan(0.15);
  expect(intervalOf(of("b", alternating), mean)).toEqual(interval);
});

test("pairing finds a steady gain that is far smaller than the intervals", () => {
  const [before, after] = [
    of("a", alternating),
    of(
      "b",
      alternating.map((value) => value + 0.1),
    ),
  ];
  expect(pairedTest(before, after)).toBe(1 / 1001);
  expect(pairedTest(after, before)).toBe(1 / 1001);
  expect(pairedTest(before, of("c", alternating))).toBe(1);
});

test("a gain of 1.96 standard errors has a two-sided p of 0.05", () => {
  const p = pairedTest(
    of(
      "a",
      times(400, () => 49.02),
    ),
    of("b", alternating),
  );
  expect(Math.abs(p - 0.05)).toBeLessThan(0.02);
});

test("a handful of segments proves nothing", () => {
  expect(pairedTest(of("a", [1]), of("b", [9]))).toBe(1);
  expect(pairedTest(of("a", [1, 1, 1, 1, 1]), of("b", [9, 9, 9, 9, 9]))).toBe(1 / 16);
});

test("three seeds give Student's interval, which stays within the metric's range", () => {
  const seeds = of("a", [49], [50], [51]);
  expect(seeds).toMatchObject({ score: 50, spread: 1 });
  const [low, high] = intervalOf(seeds, mean);
  expect(Math.abs((high - low) / 2 - 4.303 / Math.sqrt(3))).toBeLessThan(0.4);
  expect(intervalOf(of("a", [10], [90]), { highest: 100 })).toEqual([0, 100]);
});

test("of recipes that differ only in their seeds' luck, at most one in twenty is called different", () => {
  const normal = normalDraws(1);
  const run = (level) => times(12, () => level + normal());
  const recipe = (name, level) => of(name, ...times(3, () => run(level + 2 * normal())));
  const found = (trials, gain) =>
    times(trials, () => pairedTest(recipe("a", 50), recipe("b", 50 + gain))).filter((p) => p < 0.05);
  expect(found(100, 0).length).toBeLessThanOrEqual(5);
  expect(found(10, 15)).toHaveLength(10);
});
