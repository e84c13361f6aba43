import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { heldOutSize } from "../../cli/init-template.ts";
import { eaf, numberPairs, recording } from "../support/elan.ts";
import { numberFiles, Project } from "../support/project.ts";

const written = (project, path = "experiment.ts") => readFileSync(join(project.folder, path), "utf8");
const labels = async (project, file = "experiment.ts") =>
  (await project.json("plan", file)).steps.map(({ label }) => label);

test("with no files it writes the quick start, and never overwrites", async () => {
  const project = Project.forThisTest({ "taken/phrasebook.ts": "mine" });
  expect((await project.json("init", "new folder")).next).toBe("cd 'new folder' && kunar run experiment.ts");
  expect(await labels(project, "new folder/experiment.ts")).toContain("train child");
  expect((await project.kunar("init", "taken")).stderr).toContain("taken/phrasebook.ts already exists");
  expect(written(project, "taken/phrasebook.ts")).toBe("mine");
  expect(existsSync(join(project.folder, "taken/experiment.ts"))).toBe(false);
});

test("it asks for what the files do not say, and quotes the answers", async () => {
  const pairs = numberPairs("abcdefghij", 25);
  const name = 'say "`$x\\';
  const tiers = [
    { name, timed: pairs.map(([source], index) => [index, index + 1, source]) },
    { name: "second", parent: name, under: pairs.map(([, target]) => target) },
  ];
  const project = Project.forThisTest({ "it's (new)/a.eaf": eaf(tiers) });
  expect((await project.kunar("init")).stderr).toContain("--target");
  const languages = ["--source", "gwt", "--target", "en"];
  expect((await project.kunar("init", ...languages)).stderr).toContain("--source-tier");
  const { corpus } = await project.json("init", ...languages, "--source-tier", name, "--target-tier", "second");
  expect(corpus).toMatchObject({ pairs: 25, paths: [expect.stringMatching(/\*\.eaf$/)] });
  expect(written(project)).toContain("{ dev: 2, test: 2 }");
  expect(await labels(project)).toContain("train model");
});

test("the larger of two language pairs is the parent, and a glob takes in no other corpus", async () => {
  const project = Project.forThisTest({ ...numberFiles("big", "pt", 100), ...numberFiles("small", "tet", 20) });
  expect(await project.json("init")).toMatchObject({
    corpus: { source: "tet", target: "en", paths: ["small.en", "small.tet"] },
    parent: { source: "pt", pairs: 100 },
  });
  expect(written(project)).not.toContain("transliterate");
  expect(await labels(project)).toContain("train child");
});

test("paths start at the experiment's folder, and a parent language comes from OPUS", async () => {
  const project = Project.forThisTest({ "recordings/a.eaf": recording(30) });
  await project.json("init", "work", "recordings", "--parent-language", "hi");
  const text = written(project, "work/experiment.ts");
  expect(text).toContain('read("../recordings/*.eaf", { name: "gwt", source: "gwt", target: "en" })');
  expect(text).toContain('opus({ name: "hi", source: "hi", target: "en" })');
  expect(text.match(/scheme: "shared"/g)).toHaveLength(2);
});

test("files named for dev and test are used as they are", async () => {
  const project = Project.forThisTest({
    ...numberFiles("train", "tet", 30),
    ...numberFiles("more", "tet", 5, 300_007),
    ...numberFiles("valid", "tet", 5, 500_009),
    ...numberFiles("test2016", "tet", 5, 900_001),
  });
  expect((await project.json("init")).corpus).toMatchObject({
    paths: ["more.en", "more.tet", "train.en", "train.tet"],
    dev: ["valid.en", "valid.tet"],
    test: ["test2016.en", "test2016.tet"],
  });
  expect(written(project)).toContain("{ dev: normalize(dev), test: normalize(test) }");
  expect(await labels(project)).toContain("read tet-test");
});

test("it says what reading guessed, and takes a lone test file for data", async () => {
  const rows = numberPairs("abcdefghij", 10).map((pair) => `${pair.join("\t")}\n`);
  const project = Project.forThisTest({ "test.tsv": rows.join("") });
  const { stdout } = await project.kunar("init", "--source", "gwt", "--target", "en");
  expect(stdout).toMatch(/Note: test.tsv has no header.*Test is 1 sentence drawn/s);
});

test("recordings that name no language are not taken for their neighbours'", async () => {
  const unlabelled = eaf([{ name: "tx", timed: [[0, 1, "a"]] }]);
  const project = Project.forThisTest({ "a.eaf": recording(10), "b.eaf": unlabelled });
  expect((await project.kunar("init")).stderr).toMatch(/b\.eaf does not say.*--source.*gwt/);
});

test("dev and test always leave most of the corpus for training", () =>
  fc.assert(
    fc.property(fc.integer({ min: 5, max: 50_000 }), (pairs) => {
      expect(heldOutSize(pairs)).toBeGreaterThan(0);
      expect(heldOutSize(pairs)).toBeLessThanOrEqual(Math.min(1000, pairs / 5));
    }),
  ));
