import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadTranslator } from "kunar";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { exportStep } from "../../activities/steps/export.ts";
import { translateStep } from "../../activities/steps/translate.ts";
import { encodePair } from "../../model/batch.ts";
import { saveDescription, shapeOfModel } from "../../model/saved-model.ts";
import { drawInitialWeights } from "../../model/training/initial-weights.ts";
import { Learner } from "../../model/training/learner.ts";
import { saveWeights } from "../../model/training/snapshot.ts";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { trainingSchema } from "../../plan/training.ts";
import { DType } from "../../tensor/bridge.ts";
import { seededRandom } from "../../tensor/random.ts";
import { learnTokenizer } from "../../text/subwords/learn.ts";
import { Tokenizer } from "../../text/subwords/tokenizer.ts";
import { countWords } from "../../text/subwords/words.ts";
import { packageRoot } from "../../toolchain/package-root.ts";
import { Project } from "../support/project.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";
import { expectClose } from "../support/tiny-model.ts";

const german = "eins zwei drei vier fünf sechs sieben acht".split(" ");
const english = "one two three four five six seven eight".split(" ");

function counting(size, seed) {
  const random = seededRandom(seed);
  return Array.from({ length: size }, () => {
    const digits = Array.from({ length: 1 + random(4) }, () => random(8));
    return [german, english].map((words) => `${digits.map((digit) => words[digit]).join(" ")}.`);
  });
}

const pairs = counting(150, 1);
const [sources, references] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
const folders = {};
const opened = {};

/** `unused` pieces come before the real ones in the target vocabulary. */
function saveModel(updates, unused = 0) {
  const [source, target] = [sources, references].map((text) => learnTokenizer([{ words: countWords(text) }], 400));
  const filler = Array.from({ length: unused }, (_, index) => `#${index}`);
  const lowercase = { kind: "normalize", language: "de", rules: ["lowercase"] };
  const description = {
    architecture: { layers: 2, width: 32, heads: 2, feedForward: 64, tiedEmbeddings: true },
    sides: { source: { language: "de", pipeline: [lowercase] }, target: { language: "en", pipeline: [] } },
    vocabulary: { source, target: new Tokenizer([...filler, ...target.learnt]), shared: false },
  };
  const settings = trainingSchema.parse({ dropout: 0, learningRate: 0.01, warmup: 20 });
  const learner = new Learner(shapeOfModel(description), settings, { device: "cpu", dtype: DType.float32 });
  learner.start((weights) => drawInitialWeights(weights, 1));
  const encode = ([source, target]) => encodePair(description.vocabulary, { source, target });
  for (let update = 0; update < updates; update++) learner.update([counting(48, update + 2).map(encode)]);
  const folder = temporaryFolder();
  saveDescription(folder, description);
  saveWeights(folder, learner.weights.master);
  learner.free();
  return folder;
}

async function exported(model, settings) {
  const options = { name: "count_ing", corpora: ["numbers"], shortlist: false, ...settings };
  return (await runStep(exportStep, { options, inputs: { model, seen: await makeCorpus(pairs) } })).output("export");
}

beforeAll(async () => {
  folders.saved = saveModel(400);
  folders.fp32 = await exported(folders.saved, { precision: "fp32" });
  folders.int8 = await exported(folders.saved, { precision: "int8" });
  opened.libtorch = loadTorchTranslator(folders.saved, { device: "cpu" });
  for (const name of ["fp32", "int8"]) opened[name] = await loadTranslator(folders[name], { threads: 2 });
});
afterAll(() => Promise.all(Object.values(opened).map((translator) => translator.free())));

async function expectSame(ours, libtorch, texts, options) {
  const [found, expected] = [await ours.candidates(texts, options), await libtorch.candidates(texts, options)];
  const column = (lists, name) => lists.flat().map((translation) => translation[name]);
  expect(column(found, "text")).toEqual(column(expected, "text"));
  expectClose(column(found, "score"), column(expected, "score"), 1e-4);
}

const countRight = (translations) => translations.filter((text, index) => text === references[index]).length;

describe("an exported model", () => {
  test.each([{ beam: 1 }, { nBest: 4 }, { nBest: 2, sampling: { temperature: 2 } }])(
    "in fp32 gives libtorch's translations and scores: %j",
    (options) => expectSame(opened.fp32, opened.libtorch, sources, options),
  );

  test("does so too if its vocabulary is scored in parts, even when every piece is asked for", async () => {
    const saved = saveModel(10, 9000);
    const libtorch = loadTorchTranslator(saved, { device: "cpu" });
    const ours = await loadTranslator(await exported(saved, { precision: "fp32" }));
    for (const options of [{ nBest: 5 }, { nBest: 3, sampling: { topK: 20_000, temperature: 0.1 } }]) {
      await expectSame(ours, libtorch, sources.slice(0, 2), { ...options, maxLength: 4 });
    }
    await Promise.all([ours.free(), libtorch.free()]);
  });

  test.each([
    ["int8", false],
    ["int8", true],
    ["fp32", true],
  ])("in %s still translates well; shortlist: %s", async (precision, shortlist) => {
    const translator = await loadTranslator(await exported(folders.saved, { precision, shortlist }));
    const exact = countRight(await opened.libtorch.translate(sources));
    expect(exact).toBeGreaterThan(120);
    expect(countRight(await translator.translate(sources))).toBeGreaterThan(exact - 5);
    await translator.free();
  });

  test("in int8 gives a sentence the same result whatever its company, and is smaller", async () => {
    const together = await opened.int8.candidates(sources, { nBest: 2 });
    const alone = await Promise.all(sources.slice(0, 20).map((text) => opened.int8.candidates([text], { nBest: 2 })));
    expect(alone.flat().map(([best]) => best.text)).toEqual(together.slice(0, 20).map(([best]) => best.text));
    const [int8, fp32] = ["int8", "fp32"].map((name) => statSync(join(folders[name], "step.onnx")).size);
    expect(int8).toBeLessThan(fp32);
  });

  test("takes raw text, leaves blank lines blank, and translates a paragraph sentence by sentence", async () => {
    const each = await opened.fp32.translate(sources.slice(0, 40));
    const texts = ["ZWEI Drei.", " ", sources.slice(0, 40).join(" ")];
    expect(await opened.fp32.translate(texts)).toEqual(["two three.", "", each.join(" ")]);
    expect(await opened.fp32.translate("acht.")).toBe("eight.");
  });

  test("can be stopped, refuses bad calls, and goes on working", async () => {
    const stop = new AbortController();
    const many = Array(10).fill(sources).flat();
    const stopped = opened.fp32.translate(many, { signal: stop.signal, onProgress: () => stop.abort() });
    await expect(stopped).rejects.toThrow("aborted");
    await expect(opened.fp32.translate(["eins."], { baem: 2 })).rejects.toThrow('Did you mean "beam"?');
    await expect(opened.fp32.translate([1])).rejects.toThrow("a list of strings");
    expect(await opened.fp32.translate(["eins."])).toEqual(["one."]);
  });

  test("has a card that names its languages and data", () => {
    const card = readFileSync(join(folders.int8, "README.md"), "utf8");
    expect(card).toMatch(/^# count\\_ing\n.*German \(de\) into English \(en\).*in int8.*numbers: 150 sentence pairs/s);
  });

  test.each([
    ["step.onnx", (path) => truncateSync(path, 9000), /step.onnx is damaged/],
    ["export.json", (path) => writeFileSync(path, '{"format":99}'), /written by a newer Kunar/],
  ])("is refused with a bad %s", async (file, damage, message) => {
    const copy = temporaryFolder();
    cpSync(folders.fp32, copy, { recursive: true });
    damage(join(copy, file));
    await expect(loadTranslator(copy)).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["without freeing it", ""],
    [
      "in the middle of a search",
      'translator.translate(Array(9999).fill("eins."), { onProgress: () => process.exit() });',
    ],
  ])("runs in a program without libtorch, which can end %s", (_, ending) => {
    const script = `
      const { loadTranslator } = await import(${JSON.stringify(pathToFileURL(join(packageRoot, "dist", "index.js")))});
      const translator = await loadTranslator(process.argv[1]);
      console.log(await translator.translate("vier eins."));
      ${ending}`;
    // It returns only when the translating processes, which share its standard error, have ended too.
    const options = { env: {}, encoding: "utf8", timeout: 100_000 };
    const ended = spawnSync(process.execPath, ["--input-type=module", "-e", script, folders.int8], options);
    expect(ended).toMatchObject({ status: 0, stdout: "four one.\n", stderr: "" });
    expect(ended.error).toBeUndefined();
  });
});

describe("the translate step", () => {
  const options = { beam: 1, lengthPenalty: 1 };
  const numbered = Array.from({ length: 520 }, (_, row) => (row % 25 ? "" : sources[(row / 25) % 150]));

  test("divides a part into shards, keeps the order, and writes the same bytes on any number of cores", async () => {
    const inputs = { model: folders.int8, corpus: await makeCorpus(numbered.map((source) => [source, ""])) };
    const outputs = [];
    for (const threads of [1, 3])
      outputs.push((await runStep(translateStep, { options, inputs, threads })).output("translations"));
    const [one, three] = outputs.map((folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name))));
    expect(one).toHaveLength(2);
    expect(three).toEqual(one);
    const rows = await allRows(outputs[0], ["translation"]);
    expect(rows.map(({ translation }) => translation)).toEqual(await opened.int8.translate(numbered, options));
  });

  test("does again a shard whose rows were cut otherwise", async () => {
    const step = {
      ...translateStep,
      runShard: async (_, __, folder) => writeFileSync(join(folder, "other.parquet"), ""),
    };
    const inputs = { model: folders.saved, corpus: await makeCorpus([["zwei.", ""]]) };
    const { output } = await runStep(step, { options, inputs });
    expect(await allRows(output("translations"), ["translation"])).toEqual([{ translation: "two." }]);
  });
});

describe("the commands", () => {
  test("translate answers each line before the next arrives", async () => {
    const { child, output, result } = Project.forThisTest({}).start("translate", folders.int8, "--n-best", "2");
    child.stdin.write("eins zwei.\r\n");
    await expect.poll(() => output.stdout, { timeout: 100_000 }).toMatch(/^1\t-[\d.]+\tone two\.\n1\t-[\d.]+\t.+\n$/);
    child.stdin.end("\ndrei.");
    const { code, stdout } = await result;
    expect([code, ...stdout.split("\n").slice(2, 4)]).toEqual([
      0,
      "2\t0.0000\t",
      expect.stringMatching(/^3\t.*\tthree\.$/),
    ]);
  });

  test("export writes a new folder, and overwrites nothing", async () => {
    const project = Project.forThisTest({ "mine/README.md": "my notes" });
    const refused = await project.kunar("export", folders.saved, "mine");
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("mine already exists") });
    expect(readFileSync(join(project.folder, "mine", "README.md"), "utf8")).toBe("my notes");
    expect(await project.json("export", folders.saved, "new/model", "--precision", "int8")).toMatchObject({
      precision: "int8",
    });
    const graphs = [join(project.folder, "new", "model"), folders.int8].map((folder) =>
      readFileSync(join(folder, "step.onnx")),
    );
    expect(graphs[0].equals(graphs[1])).toBe(true);
  });
});
