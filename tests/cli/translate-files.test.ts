import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test } from "vitest";
import { saveDescription, shapeOfModel } from "../../model/saved-model.ts";
import { saveWeights } from "../../model/training/snapshot.ts";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import { learnTokenizer } from "../../text/subwords/learn.ts";
import { countWords } from "../../text/subwords/words.ts";
import { eaf } from "../support/elan.ts";
import { Project } from "../support/project.ts";
import { temporaryFolder } from "../support/step.ts";
import { tinyLearner } from "../support/tiny-model.ts";

const texts = ["un deux", "=trois", "deux. un trois un."];

function saveUntrained(folder, byTag) {
  const tags = byTag && Object.keys(byTag);
  const tokenizer = learnTokenizer([{ words: countWords(texts) }], 300, { tags });
  const description = {
    architecture: { layers: 1, width: 8, heads: 2, feedForward: 12, tiedEmbeddings: true },
    sides: { source: { language: "fr", pipeline: [], tags }, target: { language: "en", pipeline: [], byTag } },
    vocabulary: { source: tokenizer, target: tokenizer, shared: true },
  };
  mkdirSync(folder, { recursive: true });
  saveDescription(folder, description);
  saveWeights(folder, tinyLearner({ shape: shapeOfModel(description) }).weights.master);
  return folder;
}

test("a confidence is the mean probability of a piece, whatever the length penalty and wherever the search ends", async () => {
  const translator = loadTorchTranslator(saveUntrained(temporaryFolder()), { device: "cpu" });
  onTestFinished(translator.free);
  for (const options of [{}, { maxLength: 3 }, { splitOver: 0 }]) {
    const under = async (lengthPenalty) =>
      (await translator.candidates(texts, { beam: 1, lengthPenalty, ...options })).flat();
    const [plain, ...others] = [await under(1), await under(0), await under(2)];
    expect(plain[0].confidence).toBeCloseTo(Math.exp(plain[0].score), 9);
    for (const other of others) {
      for (const [index, { confidence }] of other.entries()) expect(confidence).toBeCloseTo(plain[index].confidence, 9);
    }
  }
});

test("the command lists the drafts, least confident first, and init sees one corpus", async () => {
  const timed = [...texts, "un"].map((text, index) => [61_000 * index, 61_000 * index + 900, text]);
  const tiers = [
    { name: "tx@A", language: "fr", timed },
    { name: "ft@A", language: "en", parent: "tx@A", under: [null, null, null, "one"] },
  ];
  const project = Project.forThisTest({ "in/story.eaf": eaf(tiers) });
  saveUntrained(join(project.folder, "model"));

  const { files, drafts } = await project.json("translate", "model", "in");
  expect(files).toEqual([{ input: "in/story.eaf", output: "in/story.drafts.eaf", drafts: 3 }]);
  const confidences = drafts.map(({ confidence }) => confidence);
  expect(confidences).toEqual(confidences.toSorted((a, b) => a - b));

  const { stdout } = await project.start("translate", "model", "in/story.eaf", "--output", "in/b.eaf", "--csv").result;
  expect(parse(stdout, { bom: true, columns: true })).toContainEqual(
    expect.objectContaining({ file: "in/b.eaf", time: "00:01:01.000", speaker: "A", utterance: "'=trois" }),
  );
  const { stderr } = await project.start("init", "new", "in", "--source", "fr", "--target", "en").result;
  expect(stderr).toMatch("have 1 sentence in fr with a translation");
});

test("a model of several languages drafts what is lacking in the language of its tag", async () => {
  const project = Project.forThisTest({ "t.csv": "fr,en,de\nun,one,\ndeux,,zwei\n", "notes.txt": "trois\n" });
  saveUntrained(join(project.folder, "model"), { "<2en>": "en", "<2de>": "de" });
  const { files, drafts } = await project.json("translate", "model", "t.csv", "notes.txt", "--tag", "<2de>");
  expect(files.map(({ output }) => output)).toEqual(["t.drafts.csv", "notes.de.drafts.txt"]);
  expect(drafts.map(({ source }) => source).sort()).toEqual(["trois", "un"]);
  expect((await project.kunar("translate", "model", "t.csv")).stderr).toMatch("Choose one with --tag");
});
