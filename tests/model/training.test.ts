// The steps from a corpus to translations, run without Temporal.
import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { encodeStep } from "../../activities/steps/encode.ts";
import { initializeStep } from "../../activities/steps/initialize.ts";
import { subwordsStep } from "../../activities/steps/subwords.ts";
import { trainStep } from "../../activities/steps/train.ts";
import { translateStep } from "../../activities/steps/translate.ts";
import { isIntact, listCheckpoints } from "../../model/training/checkpoints.ts";
import { listBlocks } from "../../model/training/token-files.ts";
import { runTraining } from "../../model/training/trainer.ts";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { sizedDefaults, sizedOptions } from "../../plan/sizing.ts";
import { subwordsSchema } from "../../plan/steps/subwords.ts";
import { trainingSchema } from "../../plan/training.ts";
import { seededRandom } from "../../tensor/random.ts";
import { readSafetensors } from "../../tensor/safetensors.ts";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";
import { device, tinyLearner } from "../support/tiny-model.ts";

const english = "one two three four five six seven eight".split(" ");
const german = "eins zwei drei vier fünf sechs sieben acht".split(" ");

function counting(size, seed, words = german) {
  const random = seededRandom(seed);
  return Array.from({ length: size }, () => {
    const digits = Array.from({ length: 1 + random(4) }, () => random(8));
    return [words, english].map((language) => digits.map((digit) => language[digit]).join(" "));
  });
}

const lowercase = { kind: "normalize", language: "de", rules: ["lowercase"] };
const sides = { source: { language: "de", pipeline: [lowercase] }, target: { language: "en", pipeline: [] } };
const architecture = { layers: 1, width: 32, heads: 2, feedForward: 64, tiedEmbeddings: true };
const settings = { batchTokens: 256, learningRate: 0.01, warmup: 20, maxSteps: 50, validateEvery: 20, patience: 99 };
let data = {};
let learnt = {};

const encode = (corpus, vocabulary, maxLength = 50) =>
  runStep(encodeStep, { options: { maxLength }, inputs: { corpus, vocabulary } });

function train(options = {}, { earlier = [], inputs = {}, weights = [1], ...given } = {}) {
  return runStep(trainStep, {
    options: { ...architecture, ...trainingSchema.parse({ ...settings, ...options }), sides, weights },
    inputs: { ...data, ...inputs },
    checkpoints: { own: temporaryFolder(), earlier },
    device,
    ...given,
  });
}

/** Asks a training to stop at its second validation, and returns the folder of its checkpoints. */
async function interrupted(options, more = {}) {
  const controller = new AbortController();
  const own = temporaryFolder();
  const record = ({ data: { update } }) => update === 40 && controller.abort();
  const given = { ...more, signal: controller.signal, record, checkpoints: { own, earlier: [] } };
  await expect(train(options, given)).rejects.toThrow("aborted");
  return own;
}

const bytesOf = ({ output }) =>
  ["model", "optimizer", "curve"].flatMap((name) =>
    readdirSync(output(name)).map((file) => readFileSync(join(output(name), file)).toString("base64")),
  );
const eventsOf = ({ events }, type) => events.filter((event) => event.type === type).map(({ data }) => data.update);

beforeAll(async () => {
  const corpus = await makeCorpus(counting(1500, 1), { rowsPerPart: 600 });
  const subwords = await runStep(subwordsStep, { options: subwordsSchema.parse({}), inputs: { corpora: corpus } });
  const vocabulary = subwords.output("vocabulary");
  const tokens = (await encode(corpus, vocabulary)).output("tokens");
  data = { vocabulary, tokens, dev: await makeCorpus(counting(40, 2)) };
  learnt = await train({ maxSteps: 600, validateEvery: 50, patience: 2, stopOn: "chrf", dropout: 0 });
});

describe("a trained model", () => {
  test("has learnt its task, stopped early, and is the best checkpoint rather than the last", async () => {
    const { converged, best, updates } = learnt.summary;
    expect({ converged, updates }).toEqual({ converged: true, updates: best.update + 100 });
    expect(best.chrf).toBeGreaterThan(95);
    expect(readdirSync(learnt.checkpoints.own)).toEqual([`update-${updates}`]);
    if (device !== "cpu") return;
    const stoppedAtBest = await train({ maxSteps: best.update, validateEvery: best.update, dropout: 0 });
    expect(bytesOf(stoppedAtBest).slice(0, -1)).toEqual(bytesOf(learnt).slice(0, -1));
  });

  test("takes raw text, keeps the order, and leaves blank lines blank", async () => {
    const corpus = await makeCorpus(
      ["ZWEI Drei", " ", "acht", "vier eins fünf"].map((source) => [source, ""]),
      { rowsPerPart: 3 },
    );
    const inputs = { model: learnt.output("model"), corpus };
    const { output } = await runStep(translateStep, { options: { beam: 3, lengthPenalty: 1 }, inputs, device });
    const rows = await allRows(output("translations"), ["translation"]);
    expect(rows.map(({ translation }) => translation)).toEqual(["two three", "", "eight", "four one five"]);
  });

  test("translates a text longer than the model's positions, to its end", async () => {
    const translator = loadTorchTranslator(learnt.output("model"), { device });
    const [translation] = await translator.translate([`${"eins ".repeat(5 * 256)}sechs`], { beam: 1 });
    await translator.free();
    expect(translation).toMatch(/^one .* six$/);
  });

  test("gives n-best lists, and samples that do not depend on the other sentences", async () => {
    const translator = loadTorchTranslator([learnt.output("model"), learnt.output("model")], { device });
    const [list] = await translator.candidates(["zwei drei"], { nBest: 3 });
    const options = { nBest: 4, sampling: { topK: 10, temperature: 5, seed: 1 } };
    const [alone] = await translator.candidates(["zwei drei"], options);
    const [, inCompany] = await translator.candidates(["acht eins vier", "zwei drei"], options);
    await translator.free();
    const texts = (translations) => translations.map(({ text }) => text);
    expect([list[0].text, new Set(texts(list)).size]).toEqual(["two three", 3]);
    expect(new Set(texts(alone)).size).toBeGreaterThan(2);
    expect(texts(inCompany)).toEqual(texts(alone));
  });

  test("names the file that is damaged", () => {
    const copy = temporaryFolder();
    cpSync(learnt.output("model"), copy, { recursive: true });
    truncateSync(join(copy, "weights.safetensors"), 9000);
    expect(() => loadTorchTranslator(copy, { device })).toThrow(/weights.safetensors is damaged.*cut short/);
  });
});

// A card adds in no fixed order, so only a CPU promises the same bits.
describe.runIf(device === "cpu")("checkpoints", () => {
  test.each(["fp32", "bf16", "fp16"])(
    "an interrupted training ends as an unbroken one does, in %s",
    async (precision) => {
      const noise = { attentionDropout: 0.1, wordDropout: 0.1, subwordDropout: 0.1, layerDrop: 0.1 };
      const options = { precision, accumulate: 2, averageOver: 10, ...noise };
      const mixed = { inputs: { tokens: [data.tokens, data.tokens] }, weights: [1, 3] };
      const resumed = await train(options, { ...mixed, earlier: [await interrupted(options, mixed)] });
      expect(eventsOf(resumed, "resumed")).toEqual([40]);
      expect(bytesOf(resumed)).toEqual(bytesOf(await train(options, mixed)));
    },
  );

  test("a damaged one gives way to the one before", async () => {
    const earlier = await interrupted({});
    const path = join(earlier, "update-40", "latest", "moments.safetensors");
    writeFileSync(path, readFileSync(path).fill(1, 9000, 9001));
    const resumed = await train({}, { earlier: [earlier] });
    expect([eventsOf(resumed, "damaged"), eventsOf(resumed, "resumed")]).toEqual([[40], [20]]);
    expect(bytesOf(resumed)).toEqual(bytesOf(await train()));
  });

  test("a raised limit goes on from the last one, and a lowered limit does not use it", async () => {
    const earlier = [(await train({ maxSteps: 30 })).checkpoints.own];
    const raised = await train({ maxSteps: 50 }, { earlier });
    expect(eventsOf(raised, "resumed")).toEqual([30]);
    expect(bytesOf(raised)).toEqual(bytesOf(await train({ maxSteps: 50 })));
    expect(eventsOf(await train({ maxSteps: 25 }, { earlier }), "resumed")).toEqual([]);
  });

  test("one that is written while updates go on holds the state of its own update", async () => {
    const vocabulary = loadVocabulary(data.vocabulary);
    const corpora = [{ blocks: await listBlocks(data.tokens), weight: 1 }];
    const [behind, inLine] = await Promise.all(
      [true, false].map(async (savesInBackground) => {
        const own = temporaryFolder();
        const shape = { sourceSize: vocabulary.source.size, targetSize: vocabulary.target.size };
        await runTraining({
          learner: tinyLearner({ shape }),
          training: trainingSchema.parse({ ...settings, maxSteps: 30 }),
          data: { corpora, vocabulary },
          validate: async () => ({ chrf: 1, perplexity: 1, accuracy: 1 }),
          checkpoints: { own, earlier: [] },
          savesInBackground,
          signal: new AbortController().signal,
          onProgress() {},
          onEvent() {},
        });
        const [checkpoint] = listCheckpoints([own]);
        expect(isIntact(checkpoint)).toBe(true);
        return checkpoint;
      }),
    );
    expect(behind.checksums.best).not.toEqual(behind.checksums.latest);
    expect([behind.state, behind.checksums]).toEqual([inLine.state, inLine.checksums]);
  });

  test("they come by the clock too, and change nothing", async () => {
    const frequent = await train({ maxSteps: 3, checkpointSeconds: 1e-6 });
    expect(eventsOf(frequent, "checkpoint")).toEqual([1, 2, 3]);
    expect(bytesOf(frequent)).toEqual(bytesOf(await train({ maxSteps: 3 })));
  });
});

test("a loss that is not finite stops the step and keeps the last good checkpoint", async () => {
  const own = temporaryFolder();
  const options = { learningRate: 1e30, schedule: "constant", warmup: 0, checkpointSeconds: 1e-6 };
  const error = await train(options, { checkpoints: { own, earlier: [] } }).catch((thrown) => thrown);
  expect(error).toMatchObject({ name: "UserError", message: expect.stringMatching(/no longer finite.*learningRate/) });
  const [, kept] = /is kept in (\S+)\. /.exec(error.message);
  const weights = [...readSafetensors(join(kept, "latest", "weights.safetensors")).values()];
  expect(weights.every(({ values }) => values.every(Number.isFinite))).toBe(true);
});

describe("a child", () => {
  const respelt = german.map((word) => word.replace("ü", "ŋ"));

  async function initialize(options = {}) {
    const corpus = await makeCorpus(counting(100, 3, respelt));
    const inputs = { parent: learnt.output("model"), optimizer: learnt.output("optimizer"), corpus };
    const { output } = await runStep(initializeStep, {
      options: { architecture: {}, inherit: false, ...options },
      inputs,
    });
    const vocabulary = output("vocabulary");
    const tokens = (await encode(corpus, vocabulary)).output("tokens");
    return { model: output("model"), optimizer: options.inherit ? output("optimizer") : [], vocabulary, tokens };
  }

  test("gets a piece for each new letter, and its parent's rows unchanged", async () => {
    const { model } = await initialize();
    const [before, after] = [learnt.output("model"), model].map((folder) => ({
      tokenizer: loadVocabulary(folder).source,
      rows: readSafetensors(join(folder, "weights.safetensors")).get("embedding").values,
    }));
    expect(after.tokenizer.size).toBe(before.tokenizer.size + 1);
    expect(after.tokenizer.piece(before.tokenizer.size)).toBe("ŋ");
    expect(after.rows.subarray(0, before.rows.length)).toEqual(before.rows);
  });

  test("starts where its parent ended, with its own schedule unless it inherits", async () => {
    const options = { maxSteps: 2, learningRate: 0.001 };
    const fresh = (await train(options, { inputs: await initialize() })).summary.best;
    const heir = (await train(options, { inputs: await initialize({ inherit: true }) })).summary.best;
    expect(fresh.chrf).toBeGreaterThan(90);
    expect(fresh.learningRate).toBeCloseTo((0.001 * 2) / 20, 10);
    expect(heir.learningRate).toBeCloseTo(0.001 * Math.sqrt(20 / (learnt.summary.best.update + 2)), 10);
  });

  test("cannot have another shape", async () => {
    await expect(initialize({ architecture: { width: 64 } })).rejects.toThrow('"width" is 64, but its parent has 32');
  });
});

test("encoding keeps what it leaves out, and refuses to leave out everything", async () => {
  const corpus = await makeCorpus([
    ["eins", "one"],
    ["eins ".repeat(9), "one"],
    ["", "one"],
  ]);
  const { summary, output } = await encode(corpus, data.vocabulary, 8);
  expect(summary).toMatchObject({ rows: 1, dropped: 2 });
  expect(await allRows(output("dropped"), ["origin", "reason"])).toEqual([
    { origin: "fixture:2", reason: "over maxLength" },
    { origin: "fixture:3", reason: "empty" },
  ]);
  await expect(encode(await makeCorpus([["", ""]]), data.vocabulary)).rejects.toThrow("no pair is left to train on");
});

test.each([false, true])(
  "open options are sized from the data, and given ones stay (a parent: %s)",
  async (hasParent) => {
    const given = Object.entries(trainingSchema.parse({ maxSteps: 1 })).filter(
      ([name]) => !sizedOptions.includes(name),
    );
    const options = { ...Object.fromEntries(given), batchTokens: 64, ...(!hasParent && architecture) };
    const { summary } = await runStep(trainStep, {
      options: { ...options, sides, weights: [1] },
      inputs: { ...data, ...(hasParent && { model: learnt.output("model") }) },
      device,
    });
    const ofChild = hasParent && { rehearse: false };
    expect(summary.settings).toEqual({ ...sizedDefaults(1500, hasParent), ...architecture, ...options, ...ofChild });
  },
);

test.each([
  [1500, true],
  [15_000, false],
])("a child of %i pairs learns from its parent's too: %s", async (pairs, rehearse) => {
  const own = (await encode(await makeCorpus(counting(pairs, 4)), data.vocabulary)).output("tokens");
  const options = { ...trainingSchema.parse({ maxSteps: 1, batchTokens: 64 }), sides };
  const inputs = { ...data, model: learnt.output("model") };
  const [alone, offered] = [
    await runStep(trainStep, { options: { ...options, weights: [1] }, inputs: { ...inputs, tokens: own } }),
    await runStep(trainStep, {
      options: { ...options, weights: [1, 1], rehearse: "if-few" },
      inputs: { ...inputs, tokens: [own, data.tokens] },
    }),
  ];
  expect(offered.summary.settings.rehearse).toBe(rehearse);
  expect(offered.summary.best.trainingLoss !== alone.summary.best.trainingLoss).toBe(rehearse);
});
