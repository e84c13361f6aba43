import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { numberFiles, Project } from "../support/project.ts";

const EXPERIMENT = `
  import { experiment, mapVectors, read, readVectors, wordVectors } from "kunar";
  export default experiment("toy", { file: "" }, ({ file }) => {
    const corpus = read("numbers", { source: "fr", target: "en" });
    const own = wordVectors(corpus, { name: "own", side: "both", dimensions: 6, ngrams: true });
    if (file) mapVectors(wordVectors(corpus, { name: "more", from: readVectors(file) }), { onto: own });
  });`;

test("vectors are learnt, exported, read back, continued and mapped", async () => {
  const project = Project.forThisTest({ "toy.ts": EXPERIMENT, ...numberFiles("numbers", "fr", 200) });
  await project.json("run", "toy.ts");
  expect(await project.json("export", "toy/wordVectors-own", "out/own.vec")).toMatchObject({ vectors: 20 });
  expect(readFileSync(join(project.folder, "out/own.vec"), "utf8")).toMatch(/^20 6\n\w+( \S+){6}\n/);

  const refusal = async (...args) => {
    const { code, stderr } = await project.kunar("export", ...args);
    return code !== 0 && stderr;
  };
  expect(await refusal("toy/wordVectors-own", "out/own.vec")).toContain("out/own.vec exists");
  expect(await refusal("toy/wordVectors-own", "folder")).toContain("ends in .vec");
  expect(await refusal("toy/read-fr-en", "other.vec")).toContain('has no word vectors "read-fr-en"');

  const { steps } = await project.json("run", "toy.ts", "--set", "file=out/own.vec");
  expect(steps.slice(-3).map(({ summary }) => summary)).toEqual([
    "20 words in 6 dimensions",
    expect.stringContaining("10 continued; 10 more kept as they were"),
    expect.stringContaining("fitted on 9 shared tokens"),
  ]);
});
