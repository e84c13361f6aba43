import { expect, test } from "vitest";
import { findArtifact, outputFolder } from "../../store/artifacts.ts";
import { finishedKeys } from "../../store/run-state.ts";
import { Store } from "../../store/store.ts";
import { experimentFile, numberFiles, Project } from "../support/project.ts";
import { allRows } from "../support/step.ts";

const splitting = (options) =>
  experimentFile(`return split(read("data/*", { name: "hindi", source: "hi", target: "en" }), ${options});`);

test("a kept split has the same dev and test rows after a file is added", async () => {
  const project = Project.forThisTest({
    ...numberFiles("data/b", "hi", 50),
    "toy.ts": splitting("{ dev: 5, test: 7 }"),
  });
  await project.json("run", "toy.ts");
  project.write({ ...numberFiles("data/a", "hi", 40, 11), "toy.ts": splitting(`{ keep: "toy-1/split-hindi" }`) });
  await project.json("run", "toy.ts");

  const store = new Store(project.home);
  const [before, after] = ["toy-1", "toy-2"].map((run) => finishedKeys(store, run).get("split-hindi"));
  for (const side of ["dev", "test"]) {
    expect(await allRows(outputFolder(store, after, side))).toEqual(await allRows(outputFolder(store, before, side)));
  }
  expect(findArtifact(store, after).summary).toMatchObject({ train: 78, dev: 5, test: 7 });

  project.write({ "toy.ts": splitting(`{ keep: "toy-1/read-hindi" }`) });
  expect((await project.kunar("plan", "toy.ts")).stderr).toContain('toy-1 has no split "read-hindi"');
});
