import { expect, test } from "vitest";
import { bestOf, convergedAt } from "../../model/training/early-stopping.ts";
import { rateAt } from "../../model/training/schedule.ts";

test.each([
  ["noam", 2, 8000, 1, 1.23526e-7],
  ["noam", 2, 8000, 8000, 9.88212e-4],
  ["noam", 2, 8000, 32_000, 4.94106e-4],
  ["inverse-sqrt", 0.001, 100, 50, 0.0005],
  ["inverse-sqrt", 0.001, 100, 400, 0.0005],
  ["constant", 0.001, 100, 25, 0.00025],
  ["constant", 0.001, 0, 1, 0.001],
  ["constant", 0.001, 100, 9999, 0.001],
])("%s at %f with warm-up %i gives update %i the rate %f", (schedule, learningRate, warmup, update, rate) => {
  expect(rateAt(update, { schedule, learningRate, warmup }, 512) / rate).toBeCloseTo(1, 4);
});

const validations = [
  [20, 9],
  [30, 7],
  [29, 6],
  [30, 6.5],
  [28, 6],
  [40, 5],
].map(([chrf, perplexity], index) => ({ update: index + 1, chrf, perplexity }));

test.each([
  [["chrf"], 2, 4],
  [["chrf", "perplexity"], 2, 5],
  [["perplexity"], 3, undefined],
])("stopping on %j with patience %i ends at update %s", (stopOn, patience, update) => {
  expect(convergedAt(validations, { stopOn, patience })).toBe(update);
});

test.each([
  [["chrf"], 2],
  [["chrf", "perplexity"], 4],
  [["perplexity"], 3],
])("the best by %j is update %i", (stopOn, update) => {
  expect(bestOf(validations.slice(0, 5), stopOn).update).toBe(update);
});
