import fc from "fast-check";
import { expect, test } from "vitest";
import { mapVectorsStep } from "../../../activities/steps/map-vectors.ts";
import { largest } from "../../../model/vectors/neighbours.ts";
import { Rotation } from "../../../model/vectors/rotation.ts";
import { saveDescription, saveTable } from "../../../model/vectors/tables.ts";
import { seededRandom } from "../../../tensor/random.ts";
import { cosine, dot, runVectorsStep, storeVectors, tableOf } from "../../support/vectors.ts";

const randomVector = (random, length) => Array.from({ length }, () => random(2001) / 1000 - 1);

/** Three reflections, which make an orthogonal map without any of the code under test. */
function randomTurn(random, length) {
  const mirrors = [0, 1, 2].map(() => randomVector(random, length));
  const reflect = (vector, mirror) =>
    vector.map((value, place) => value - (2 * dot(vector, mirror) * mirror[place]) / dot(mirror, mirror));
  return (vector) => mirrors.reduce(reflect, vector);
}

/** Two spaces of 300 words. The first `shared` are spelt alike. */
async function spaces(shared, noise = 0) {
  const random = seededRandom(3);
  const turn = randomTurn(random, 12);
  const standard = Array.from({ length: 300 }, (_, index) => [`w${index}`, randomVector(random, 12)]);
  const variety = standard.map(([word, vector], index) => [
    index < shared ? word : `v${index}`,
    turn(vector).map((value) => value + noise * randomVector(random, 1)[0]),
  ]);
  return { onto: await storeVectors(standard), own: await storeVectors(variety) };
}

const map = ({ own, onto }, options = {}, more = {}) =>
  runVectorsStep(mapVectorsStep, {
    options: { anchors: 5000, refine: 0, ...options },
    inputs: { vectors: own.folder, onto: onto.folder },
    ...more,
  });

function meanCosineOfUnshared({ vectors }, { onto }) {
  const words = [...vectors.keys()].filter((word) => word.startsWith("v"));
  const cosines = words.map((word) => cosine(vectors.get(word), onto.vectors.get(word.replace("v", "w"))));
  return cosines.reduce((sum, value) => sum + value) / words.length;
}

test("a rotation keeps products and fits its pairs, even when they are too few to fix it", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 2, max: 17 }), fc.integer({ min: 1, max: 40 }), (seed, length, count) => {
      const random = seededRandom(seed);
      const turn = randomTurn(random, length);
      const pairs = Array.from({ length: count }, () => randomVector(random, length)).map((from) => [from, turn(from)]);
      const rotation = new Rotation(pairs, length);
      for (const [from, to] of pairs) expect(cosine([...rotation.apply(from)], to)).toBeCloseTo(1, 3);
      const [a, b] = [randomVector(random, length), randomVector(random, length)];
      expect(dot([...rotation.apply(a)], [...rotation.apply(b)])).toBeCloseTo(dot(a, b), 4);
    }),
    { numRuns: 40 },
  );
});

test("the largest scores are those that sorting finds", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -5, max: 5 })), fc.integer({ min: 1, max: 6 }), (scores, count) => {
      const sorted = [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
      expect(largest(Float32Array.from(scores), count)).toEqual(sorted.slice(0, count));
    }),
  );
});

test("shared words bring the others onto their counterparts, and n-grams and contexts turn with them", async () => {
  const both = await spaces(100);
  for (const name of ["ngrams", "contexts"])
    await saveTable(both.own.folder, name, [["x", both.own.vectors.get("w0")]]);
  const mapped = await map(both);
  expect(meanCosineOfUnshared(mapped, both)).toBeCloseTo(1, 5);
  expect(mapped.summary.text).toMatch(/^fitted on 90 shared tokens; 10 of 10 held out land nearest to their twin/);
  expect(mapped.summary.before.cosine).toBeLessThan(0.7);
  for (const name of ["ngrams", "contexts"]) {
    expect((await tableOf(mapped.folder, name)).get("x")).toEqual(mapped.vectors.get("w0"));
  }
});

test("refining improves a map that has few and noisy anchors", async () => {
  const both = await spaces(20, 0.3);
  const [plain, refined] = [await map(both), await map(both, { refine: 3 })];
  expect(meanCosineOfUnshared(refined, both)).toBeGreaterThan(meanCosineOfUnshared(plain, both) + 0.02);
  expect(refined.summary.pairs).toBeGreaterThan(280);
});

test("tokens that were only carried over are no anchors", async () => {
  const both = await spaces(300);
  saveDescription(both.own.folder, { unit: "words", dimensions: 12, carried: 290 });
  expect((await map(both)).summary.text).toMatch(/^fitted on 9 shared tokens, too few to fix 12 dimensions/);
});

test("it refuses spaces that do not fit, and notices cancelling", async () => {
  const both = await spaces(9);
  await expect(map(both)).rejects.toThrow("have 9 tokens in common");
  await expect(map({ ...both, own: await storeVectors([["w0", [1, 2]]]) })).rejects.toThrow(
    "of 2 and of 12 dimensions",
  );
  await expect(map(await spaces(50), {}, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow("stop");
});
