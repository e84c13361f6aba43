import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { withBatch, withEnd } from "../../model/batch.ts";
import { search } from "../../model/search.ts";
import { TorchDecoder } from "../../model/torch-decoder.ts";
import * as aten from "../../tensor/aten.ts";
import { bridge } from "../../tensor/bridge.ts";
import { toFloats } from "../../tensor/host.ts";
import { END_ID, START_ID } from "../../text/subwords/tokenizer.ts";
import { example, expectClose, reversals, tinyLearner } from "../support/tiny-model.ts";

const limitFor = (length) => length + 4;

/** Half trained, so that its translations differ in length and its beams have real choices. */
function halfTrained() {
  const learner = tinyLearner({ shape: { width: 32, feedForward: 32 }, learningRate: 0.01, warmup: 10 });
  for (let seed = 0; seed < 60; seed++) learner.update([reversals(32, { seed })]);
  const decoder = new TorchDecoder(learner.weights, learner.shape);
  onTestFinished(() => decoder.free());
  return { learner, decoder };
}

/** Runs the whole model again for every token. */
function uncachedDecoder({ learner, decoder: { model, vocabularySize } }) {
  let hypotheses = [];
  return {
    vocabularySize,
    async start(sources) {
      hypotheses = sources.map((source) => ({ source: source.slice(0, -1), fed: [] }));
    },
    async step(ids, count) {
      hypotheses = hypotheses.map(({ source, fed }, row) => ({ source, fed: [...fed, ids[row]] }));
      const best = hypotheses.flatMap(({ source, fed }) => {
        const all = withBatch([example(source, fed.slice(1))], learner.weights.placement, (batch) =>
          toFloats(aten.logSoftmax(model.logits(model.forward(batch.source, batch.target)), -1)),
        );
        const last = all.subarray((fed.length - 1) * vocabularySize, fed.length * vocabularySize);
        return [...last.entries()]
          .slice(END_ID)
          .sort((a, b) => b[1] - a[1])
          .slice(0, count);
      });
      return { ids: best.map(([id]) => id), logProbabilities: best.map(([, value]) => value) };
    },
    async reorder(rows) {
      hypotheses = Array.from(rows, (row) => hypotheses[row]);
    },
  };
}

const sources = reversals(12, { seed: 1000, longest: 9 }).map(({ source }) => withEnd(source));

test("cached steps give the probabilities of the whole model", async () => {
  const trained = halfTrained();
  const decoders = [trained.decoder, uncachedDecoder(trained)];
  for (const decoder of decoders) await decoder.start(sources);
  for (const id of [START_ID, 4, 9, 9, 3]) {
    const [cached, whole] = await Promise.all(decoders.map((each) => each.step(new Int32Array(12).fill(id), 5)));
    expectClose(cached.logProbabilities, whole.logProbabilities, 1e-4);
  }
});

test.each([1, 4])("with beam %i, cached search equals uncached, in any batch, and frees its tensors", async (beam) => {
  const trained = halfTrained();
  const options = { beam, lengthPenalty: 1, limitFor };
  const together = await search(trained.decoder, sources, options);
  const tensors = bridge().countTensors();
  expect(new Set(together.map(({ length }) => length)).size).toBeGreaterThan(2);
  expect(await search(uncachedDecoder(trained), sources, options)).toEqual(together);
  for (const [index, source] of sources.entries()) {
    expect(await search(trained.decoder, [source], options)).toEqual([together[index]]);
  }
  expect(bridge().countTensors()).toBe(tensors);
});

describe("on a table of probabilities", () => {
  /** `table` gives the next piece's probabilities for a prefix such as "3 4". */
  function tableDecoder(table) {
    let prefixes = [];
    return {
      vocabularySize: 6,
      async start(batch) {
        prefixes = batch.map(() => []);
      },
      async reorder(rows) {
        prefixes = Array.from(rows, (row) => prefixes[row]);
      },
      async step(ids, count) {
        prefixes = prefixes.map((prefix, row) => (ids[row] === START_ID ? prefix : [...prefix, ids[row]]));
        const best = prefixes.flatMap((prefix) =>
          [0, 1, 2, 3, 4, 5]
            .map((id) => [id, Math.log(table(prefix.join(" "))[id] ?? 1e-30)])
            .sort((a, b) => b[1] - a[1])
            .slice(0, count),
        );
        return { ids: best.map(([id]) => id), logProbabilities: best.map(([, value]) => value) };
      },
    };
  }
  const run = async (table, beam, lengthPenalty = 0) =>
    (await search(tableDecoder(table), [[3]], { beam, lengthPenalty, limitFor }))[0];

  test("a beam finds what greedy search passes by", async () => {
    const table = (prefix) => ({ "": { 3: 0.6, 4: 0.4 }, 3: { 3: 0.5, 4: 0.3, 5: 0.2 } })[prefix] ?? { [END_ID]: 1 };
    expect(await run(table, 1)).toEqual([3, 3]);
    expect(await run(table, 2)).toEqual([4]);
    expect(await run(table, 2, 1)).toEqual([3, 3]);
  });

  test("a translation is never empty, and never passes its limit", () =>
    fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 9 }),
        fc.double({ min: 0, max: 1, noNaN: true }),
        async (beam, end) => {
          const { length } = await run(() => ({ [END_ID]: end + 1e-9, 3: 1 - end + 1e-9 }), beam);
          expect(length).toBeGreaterThan(0);
          expect(length).toBeLessThanOrEqual(limitFor(1));
        },
      ),
    ));
});
