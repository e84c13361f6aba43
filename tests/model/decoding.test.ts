import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { withBatch, withEnd } from "../../model/batch.ts";
import { ensembleOf } from "../../model/translating/ensemble.ts";
import { search as searchAll } from "../../model/translating/search.ts";
import { searcherOn } from "../../model/translating/searcher.ts";
import { TorchDecoder } from "../../model/translating/torch-decoder.ts";
import * as aten from "../../tensor/aten.ts";
import { bridge } from "../../tensor/bridge.ts";
import { shapeOf, toFloats } from "../../tensor/host.ts";
import { seededRandom } from "../../tensor/random.ts";
import { END_ID, START_ID } from "../../text/subwords/tokenizer.ts";
import {
  askForTooMuch,
  device,
  example,
  expectClose,
  reversals,
  tinyLearner,
  tinyLstm,
} from "../support/tiny-model.ts";

const limitFor = (length) => length + 4;
const search = async (...args) => (await searchAll(...args)).map(([best]) => best.ids);

/** Half trained, so that its translations differ in length and its beams have real choices. */
function halfTrained(seed = 1, kind = {}) {
  const learner = tinyLearner({ shape: { ...kind, width: 32, feedForward: 32 }, learningRate: 0.01, warmup: 10, seed });
  for (let update = 0; update < 60; update++) learner.update([reversals(32, { seed: update })]);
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

test.each([{ beam: 4 }, { beam: 1, sampling: { topK: 5, temperature: 1, seed: 1 } }])(
  "a search that runs out of memory goes on in smaller batches, with the same translations: %j",
  async (options) => {
    const { decoder } = halfTrained();
    const job = { ...options, lengthPenalty: 1, sources, draws: [...sources.keys()] };
    const translate = async () => (await searcherOn(decoder, device).search(job)).map(([best]) => best.ids);
    const roomy = await translate();
    const tensors = bridge().countTensors();
    const logits = decoder.model.logits.bind(decoder.model);
    let mostRows = 2 * options.beam;
    decoder.model.logits = (states) => (shapeOf(states)[0] > mostRows ? askForTooMuch() : logits(states));
    expect(await translate()).toEqual(roomy);
    expect(bridge().countTensors()).toBe(tensors);
    mostRows = 0;
    await expect(translate()).rejects.toThrow(/memory/);
  },
);

describe.each([
  ["a Transformer", {}],
  ["an LSTM", tinyLstm],
])("in %s", (_, kind) => {
  test("cached steps give the probabilities of the whole model", async () => {
    const trained = halfTrained(1, kind);
    const decoders = [trained.decoder, uncachedDecoder(trained)];
    for (const decoder of decoders) await decoder.start(sources);
    for (const id of [START_ID, 4, 9, 9, 3]) {
      const [cached, whole] = await Promise.all(decoders.map((each) => each.step(new Int32Array(12).fill(id), 5)));
      expectClose(cached.logProbabilities, whole.logProbabilities, 1e-4);
    }
  });

  test.each([1, 4])(
    "with beam %i, cached search equals uncached, in any batch, and frees its tensors",
    async (beam) => {
      const trained = halfTrained(1, kind);
      const options = { beam, lengthPenalty: 1, limitFor };
      const together = await search(trained.decoder, sources, options);
      const tensors = bridge().countTensors();
      expect(new Set(together.map(({ length }) => length)).size).toBeGreaterThan(2);
      expect(await search(uncachedDecoder(trained), sources, options)).toEqual(together);
      for (const [index, source] of sources.entries()) {
        expect(await search(trained.decoder, [source], options)).toEqual([together[index]]);
      }
      expect(bridge().countTensors()).toBe(tensors);
    },
  );
});

test("an ensemble gives the mean of its members' probabilities", async () => {
  const members = [1, 2].map((seed) => halfTrained(seed).decoder);
  const probabilities = async (decoder) => {
    await decoder.start(sources.slice(0, 2));
    await decoder.step(Int32Array.of(START_ID, START_ID), 1);
    await decoder.reorder(Int32Array.of(1), Int32Array.of(1));
    const { ids, logProbabilities } = await decoder.step(Int32Array.of(5), 13);
    return Array.from({ length: 13 }, (_, id) => Math.exp(logProbabilities[ids.indexOf(id)]));
  };
  const [first, second] = [await probabilities(members[0]), await probabilities(members[1])];
  expectClose(
    await probabilities(ensembleOf(members)),
    first.map((value, id) => (value + second[id]) / 2),
    1e-5,
  );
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

  const oneWord = (prefix) => (prefix === "" ? { 3: 0.5, 4: 0.3, 5: 0.2 } : { [END_ID]: 1 });

  test("the n-best list is in the order of its scores", async () => {
    const [found] = await searchAll(tableDecoder(oneWord), [[3]], { beam: 3, lengthPenalty: 0, limitFor });
    expect(found.map(({ ids }) => ids)).toEqual([[3], [4], [5]]);
    expectClose(
      found.map(({ score }) => Math.exp(score)),
      [0.5, 0.3, 0.2],
      1e-9,
    );
  });

  test.each([
    [3, 1, [0.5, 0.3, 0.2]],
    [2, 1, [0.625, 0.375, 0]],
    [3, 0.5, [0.658, 0.237, 0.105]],
  ])("sampling from the top %i at temperature %f draws in the right shares", async (topK, temperature, shares) => {
    const sampling = { topK, temperature, randomFor: seededRandom };
    const drawn = await search(tableDecoder(oneWord), Array(3000).fill([3]), {
      beam: 1,
      lengthPenalty: 1,
      limitFor,
      sampling,
    });
    expectClose(
      [3, 4, 5].map((id) => drawn.filter(([first]) => first === id).length / 3000),
      shares,
      0.03,
    );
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
