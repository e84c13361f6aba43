// The compiled command, with a real model on each engine.
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { encodePair } from "../../model/batch.ts";
import { writeExport } from "../../model/exporting/export.ts";
import { saveDescription, shapeOfModel } from "../../model/saved-model.ts";
import { drawInitialWeights } from "../../model/training/initial-weights.ts";
import { Learner } from "../../model/training/learner.ts";
import { saveWeights } from "../../model/training/snapshot.ts";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { trainingSchema } from "../../plan/training.ts";
import { DType } from "../../tensor/bridge.ts";
import { learnTokenizer } from "../../text/subwords/learn.ts";
import { countWords } from "../../text/subwords/words.ts";
import { counting } from "../support/counting.ts";
import { Project, until } from "../support/project.ts";
import { temporaryFolder } from "../support/step.ts";
import { KEY, post, sidesOf } from "./support.ts";

const pairs = counting(50, 1, "de", "en");
const sources = pairs.map(([source]) => source);
const folders = {};
let expected = [];

beforeAll(async () => {
  const [source, target] = [0, 1].map((side) =>
    learnTokenizer([{ words: countWords(pairs.map((pair) => pair[side])) }], 400),
  );
  const architecture = { layers: 1, width: 32, heads: 2, feedForward: 64, tiedEmbeddings: true };
  const description = { architecture, sides: sidesOf(), vocabulary: { source, target, shared: false } };
  const settings = trainingSchema.parse({ dropout: 0, learningRate: 0.01, warmup: 20 });
  const learner = new Learner(shapeOfModel(description), settings, { device: "cpu", dtype: DType.float32 });
  learner.start((weights) => drawInitialWeights(weights, 1));
  const batch = pairs.map(([source, target]) => encodePair(description.vocabulary, { source, target }));
  for (let update = 0; update < 150; update++) learner.update([batch]);
  folders.saved = temporaryFolder();
  saveDescription(folders.saved, description);
  saveWeights(folders.saved, learner.weights.master);
  learner.free();
  folders.exported = join(temporaryFolder(), "exported");
  writeExport(folders.saved, folders.exported, { precision: "fp32", history: { name: "counter", corpora: [] } });

  const translator = loadTorchTranslator(folders.saved, { device: "cpu" });
  expected = await translator.translate(sources);
  await translator.free();
});

async function serve(project, folder, env) {
  const server = project.startWith({ env }, "serve", folder, "--port", "0", "--threads", "1", "--json");
  onTestFinished(() => void server.child.kill());
  await until(() => server.output.stderr.includes("Ctrl-C") || server.child.exitCode !== null);
  expect(server.child.exitCode, server.output.stderr).toBeNull();
  const printed = JSON.parse(server.output.stdout);
  const ask = (q) => post(`${printed.url}/translate`, { q, source: "de", target: "en", api_key: KEY });
  return { ...server, ...printed, ask };
}

test.each([
  ["saved", "SIGINT"],
  ["exported", "SIGTERM"],
])("50 clients of a %s model each get their own answer, and %s ends it", async (kind, signal) => {
  expect(new Set(expected).size).toBeGreaterThan(45);
  const project = Project.forThisTest();
  const { ask, child, result, keyRequired } = await serve(project, folders[kind], { KUNAR_SERVE_KEY: KEY });
  expect(keyRequired).toBe(true);
  const answers = await Promise.all(sources.map(ask));
  expect(answers.map(({ translatedText }) => translatedText)).toEqual(expected);
  child.kill(signal);
  const { code, stdout, stderr } = await result;
  expect(code).toBe(0);
  for (const secret of [KEY, ...sources]) expect(stdout + stderr).not.toContain(secret);
});

test.runIf(process.platform === "linux")("a search process that dies costs no request", async () => {
  const project = Project.forThisTest();
  const { ask, output } = await serve(project, folders.exported);
  const { pid } = project.processes().find(({ command }) => command.includes("search-main"));
  // Stopped first, so that it dies with a batch in hand.
  process.kill(pid, "SIGSTOP");
  const answers = Promise.all(sources.map(ask));
  await ask("-");
  process.kill(pid, "SIGKILL");
  expect((await answers).map(({ translatedText }) => translatedText)).toEqual(expected);
  expect(output.stderr).toContain("ended with SIGKILL");
});

test("a port in use, or an open address without a key, ends the command with the remedy", async () => {
  const project = Project.forThisTest();
  const { url } = await serve(project, folders.exported);
  const failure = (message) => ({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  const start = (...flags) => project.kunar("serve", folders.exported, ...flags);
  expect(await start("--port", new URL(url).port)).toEqual(failure("another program is using it"));
  expect(await start("--port", "x")).toEqual(failure(`"port" cannot be "x"`));
  expect(await start("--port", "0", "--host", "0.0.0.0")).toEqual(failure("needs a key"));
});
