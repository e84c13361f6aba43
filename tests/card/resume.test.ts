// Whole runs on a card. It adds in no fixed order, so curves are compared, and not bytes.
import { beforeAll, expect, test } from "vitest";
import { madeUpPairs } from "../support/made-up-pairs.ts";
import { configFile, experimentFile, Project, signal } from "../support/project.ts";
import { device } from "../support/tiny-model.ts";

const UPDATES = 600;
const pairs = madeUpPairs(20_000);
const configFor = (device) => ({
  "temporal.config.ts": configFile({ device, cores: 2, pytorch: process.env.KUNAR_TEST_PYTORCH }),
});
const files = {
  ...configFor(device),
  "pairs.hi": pairs.map(([source]) => `${source}\n`).join(""),
  "pairs.en": pairs.map(([, target]) => `${target}\n`).join(""),
  "toy.ts": experimentFile(
    `const options = { ...presets.tiny, accumulate: 2, attentionDropout: 0.1, learningRate: 0.0005 };
     train("model", corpus("pairs", "hi"), { ...options, ...set, validateEvery: 50, patience: 1e9 });`,
    { maxSteps: UPDATES },
  ),
};

/** The training loss by update. A validation that a kill made happen twice counts as it came out last. */
function curveOf(project, ...runs) {
  const validations = runs.flatMap((run) => project.events(run, { event: "validation" }));
  return new Map(validations.map(({ data }) => [data.update, data.trainingLoss]));
}

let unbroken = new Map();
beforeAll(async () => {
  const project = new Project(files);
  await project.json("run", "toy.ts");
  unbroken = curveOf(project, "toy-1");
  expect(unbroken.get(UPDATES)).toBeLessThan(0.7 * unbroken.get(50));
  return () => project.remove();
});

function expectUnbroken(curve) {
  expect([...curve.keys()]).toEqual([...unbroken.keys()]);
  const gap = Math.max(...[...curve].map(([update, loss]) => Math.abs(loss / unbroken.get(update) - 1)));
  console.info(`The largest gap in training loss is ${(100 * gap).toFixed(2)}%.`);
  expect(gap).toBeLessThan(0.03);
}

test("a killed training resumes on its curve", async () => {
  const project = Project.forThisTest(files);
  const running = project.json("run", "toy.ts");
  signal((await project.nextCheckpoint("toy-1")).compute, "SIGKILL");
  await running;
  expect(project.events("toy-1", { event: "resumed" })).toHaveLength(1);
  expectUnbroken(curveOf(project, "toy-1"));
});

test("a checkpoint moves to a CPU and back", async () => {
  const project = Project.forThisTest(files);
  for (const [where, maxSteps] of [
    [device, 200],
    ["cpu", 300],
    [device, UPDATES],
  ]) {
    project.write(configFor(where));
    await project.json("run", "toy.ts", `--set=maxSteps=${maxSteps}`);
    await project.kunar("stop");
  }
  const resumed = ["toy-2", "toy-3"].map((run) => project.events(run, { event: "resumed" })[0].data);
  expect(resumed).toMatchObject([
    { update: 200, hardwareBefore: expect.stringContaining("CUDA") },
    { update: 300, hardwareBefore: expect.stringContaining("threads") },
  ]);
  expectUnbroken(curveOf(project, "toy-1", "toy-2", "toy-3"));
});
