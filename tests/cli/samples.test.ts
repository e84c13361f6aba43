import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Project } from "../support/project.ts";

test("the samples are a corpus with untranslated utterances, and a parent", async () => {
  const project = Project.forThisTest({});
  await project.json("samples");
  const { corpus, parent } = await project.json("init");
  expect(corpus).toMatchObject({ source: "ur", target: "en", pairs: 515, untranslated: 25 });
  expect(parent).toMatchObject({ source: "hi", target: "en", pairs: 8000 });
});

test("nothing is written if one of their names is taken", async () => {
  const project = Project.forThisTest({ "hindi.tsv": "mine" });
  expect(await project.kunar("samples")).toMatchObject({ code: 1, stderr: expect.stringContaining("already exists") });
  expect(readFileSync(join(project.folder, "hindi.tsv"), "utf8")).toBe("mine");
  expect(existsSync(join(project.folder, "recordings"))).toBe(false);
});
