import { readFileSync } from "node:fs";
import { join } from "node:path";
import { exportModel, loadTranslator, pairs, presets, split, subwords, train, wordVectors } from "kunar";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { likelihoodsOf } from "../../model/translating/likelihood.ts";
import { loadMembers, loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { readSafetensors } from "../../tensor/safetensors.ts";
import { counter, counting } from "../support/counting.ts";
import { runPlan } from "../support/run-plan.ts";
import { temporaryFolder } from "../support/step.ts";
import { device, expectClose } from "../support/tiny-model.ts";

const rows = counting(700, 1, "de", "en");
const [sources, references] = [0, 1].map((side) => rows.slice(0, 60).map((row) => row[side]));
const weightsFile = (folder) => join(folder, "weights.safetensors");

let done = {};
beforeAll(async () => {
  done = await runPlan(() => {
    const data = split(pairs(rows.slice(60), { source: "de", target: "en" }), { dev: 20 });
    const vocabulary = subwords(data, { wholeWords: true });
    const sizes = { width: 48, embeddingSize: 16, bidirectional: true, dropout: 0.05, batchTokens: 256 };
    const learning = { learningRate: 0.02, warmup: 30, maxSteps: 250 };
    const lstm = train("lstm", data, { ...presets.lstm, ...sizes, ...learning, vocabulary });
    const french = split(pairs(counting(60, 3, "fr", "en"), { source: "fr", target: "en" }), { dev: 10 });
    train("child", french, { from: lstm, freeze: ["decoder"], maxSteps: 2, rehearse: false });
    const embeddings = wordVectors(data, { side: "both", dimensions: 20, subsample: 0 });
    const vectors = { embeddings, outputVectors: embeddings };
    train("vectors", data, { architecture: "lstm", width: 8, vocabulary, ...vectors, maxSteps: 1 });
    return {
      lstm,
      transformer: train("transformer", data, { ...counter, vocabulary, maxSteps: 1 }),
      fp32: exportModel(lstm, { precision: "fp32", shortlist: false }),
      int8: exportModel(lstm, { precision: "int8" }),
    };
  });
});

function onLibtorch(...names) {
  const folders = names.map((name) => done.folderOf(done.handles[name]));
  const translator = loadTorchTranslator(folders, { device });
  onTestFinished(translator.free);
  return translator;
}

const exportOf = (precision) =>
  done
    .resultOf(done.plan.steps.find(({ kind, options }) => kind === "export" && options.precision === precision).name)
    .output("export");

async function exported(precision) {
  const translator = await loadTranslator(exportOf(precision), { threads: 1 });
  onTestFinished(() => translator.free());
  return translator;
}

test.each([
  ["on libtorch", () => onLibtorch("lstm")],
  ["in an ensemble with an untrained Transformer", () => onLibtorch("lstm", "transformer")],
  ["exported in int8", () => exported("int8")],
])("an LSTM learns to translate unseen runs of numerals: %s", async (_, open) => {
  const translations = await (await open()).translate(sources);
  expect(translations.filter((text, row) => text === references[row]).length).toBeGreaterThan(50);
});

test.each([{ beam: 1 }, { nBest: 4 }])("exported in fp32, it gives libtorch's results: %j", async (options) => {
  const found = (await (await exported("fp32")).candidates(sources, options)).flat();
  const expected = (await onLibtorch("lstm").candidates(sources, options)).flat();
  expect(found.map(({ text }) => text)).toEqual(expected.map(({ text }) => text));
  expectClose(...[found, expected].map((list) => list.map(({ score }) => score)), 1e-4);
});

test("a translation is scored as search scored it", async () => {
  const found = await onLibtorch("lstm").candidates(sources, { lengthPenalty: 0 });
  const { description, members, free } = loadMembers([done.folderOf(done.handles.lstm)], device);
  onTestFinished(free);
  const translated = found.map(([{ text }], row) => ({ source: sources[row], target: text }));
  const scores = await likelihoodsOf(members, description.vocabulary, translated, new AbortController().signal);
  expectClose(
    scores.map(({ logProbability }) => logProbability),
    found.map(([{ score }]) => score),
    1e-4,
  );
});

test("its embeddings take the size of the word vectors that they start from", () => {
  const weights = readSafetensors(weightsFile(done.resultOf("vectors").output("model")));
  expect(weights.get("source.embedding").shape[1]).toBe(20);
  expect(weights.get("decoder.head.out.weight").shape).toEqual([20, 8]);
});

test("its card describes it", () => {
  expect(readFileSync(join(exportOf("int8"), "README.md"), "utf8")).toContain(
    "LSTM with 2+2 layers of width 48, a bidirectional encoder, global attention, embeddings of size 16",
  );
});

test("a training that goes on from a checkpoint ends with the unbroken one's bytes", async () => {
  const { options } = done.plan.steps.find(({ name }) => name === "lstm");
  const run = (maxSteps, earlier = []) =>
    done.run("lstm", {
      options: { ...options, maxSteps, validateEvery: 10 },
      checkpoints: { own: temporaryFolder(), earlier },
    });
  const resumed = await run(20, [(await run(10)).checkpoints.own]);
  expect(resumed.events[0].message).toBe("resumed from update 10");
  const [ours, unbroken] = [resumed, await run(20)].map(({ output }) => readFileSync(weightsFile(output("model"))));
  expect(ours.equals(unbroken)).toBe(true);
});

test("before it has learnt anything, it knows which pieces are frequent", async () => {
  const { options } = done.plan.steps.find(({ name }) => name === "lstm");
  const { summary } = await done.run("lstm", { options: { ...options, maxSteps: 1, learningRate: 1e-9 } });
  // Eight numerals and the end mark, in a vocabulary of hundreds.
  expect(summary.best.perplexity).toBeLessThan(13);
});

test("a child is an LSTM too, and keeps what it freezes", () => {
  const [parent, child] = ["lstm", "child"].map((name) =>
    readSafetensors(weightsFile(done.resultOf(name).output("model"))),
  );
  for (const name of ["decoder.0.gates.input", "decoder.attention.keys"])
    expect(child.get(name)).toEqual(parent.get(name));
  expect(child.get("encoder.1.backwards.gates.bias")).not.toEqual(parent.get("encoder.1.backwards.gates.bias"));
  expect(done.resultOf("child").summary.settings).toMatchObject({ architecture: "lstm", activationDropout: 0 });
});
