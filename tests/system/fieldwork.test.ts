// From a folder of recordings to a compared model, and on as the fieldwork grows.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { eaf, gawarbatiTiers, numberPairs, recording } from "../support/elan.ts";
import { Project, stepOf } from "../support/project.ts";

const hindi = numberPairs("कखगघचछजझटठ", 60, 500_009);
const project = new Project({
  "recordings/a.eaf": recording(20),
  "recordings/untranslated.eaf": eaf(gawarbatiTiers("B", [["الف", null]]).slice(0, 2)),
  "hindi/train.hi": hindi.map(([source]) => `${source}\n`).join(""),
  "hindi/train.en": hindi.map(([, target]) => `${target}\n`).join(""),
});
const run = () => project.json("run", "experiment.ts", "--set", "maxSteps=1");
let first: ReturnType<typeof JSON.parse>;

beforeAll(async () => {
  await project.json("init");
  first = await run();
});
afterAll(() => project.remove());

test("inspect shows a step's rows, and those that it dropped", async () => {
  const { outputs } = await project.json("inspect", `${first.run}/filter-gwt`);
  expect(outputs).toMatchObject([
    { name: "corpus", rows: 20, speakers: { A: 20 } },
    { name: "dropped", reasons: [{ reason: "empty", rows: 1 }] },
  ]);
  const { stdout } = await project.kunar("inspect", "gwt-en/filter-gwt", "--dropped", "empty");
  expect(stdout).toBe("recordings/untranslated.eaf#B-note-gwt.0\tالف\t\n");
  expect((await project.kunar("inspect", "gwt-en/filter-gwt", "--dropped", "x")).stderr).toContain(
    "reasons are: empty",
  );
  expect((await project.kunar("inspect", "gwt-en/initialize-child")).stdout).toMatch(/coverage:.*model: \d/s);
});

test("adding one ELAN file retrains only the child, and the written hint keeps the test set", async () => {
  const text = readFileSync(join(project.folder, "experiment.ts"), "utf8");
  const [keep] = /keep: ".*"/.exec(text);
  project.write({
    "recordings/b.eaf": recording(10, 900_001),
    "experiment.ts": text.replace("test: 2 }", `test: 2, ${keep} }`),
  });
  const second = await run();
  const trainings = second.steps.filter(({ kind }) => kind === "train");
  expect(trainings).toMatchObject([
    { name: "parent", cached: true, artifact: stepOf(first, "parent").artifact },
    { name: "child", cached: false },
  ]);
  expect(stepOf(second, "child").artifact).not.toBe(stepOf(first, "child").artifact);
  const testRows = async ({ run }) => (await project.kunar("read", `${run}/split-gwt/test`)).stdout.trim().split("\n");
  const kept = await testRows(second);
  expect(kept).toHaveLength(2);
  expect(kept).toEqual(await testRows(first));
});
