// However a training is broken off, it ends with the bytes of one that never was.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { experimentFile, isGone, numberFiles, Project, stepOf, until } from "../support/project.ts";

const run = "toy-1";
const files = {
  ...numberFiles("numbers", "hi", 400),
  "toy.ts": experimentFile(`
    const limits = { maxSteps: 400, validateEvery: 100, patience: 100, checkpointSeconds: 0.1 };
    train("model", corpus("numbers", "hi"), { ...tiny, ...limits });`),
};

const digests = ({ steps }) => steps.map(({ name, artifact }) => [name, artifact]);
let unbroken: unknown;

beforeAll(async () => {
  const project = new Project(files);
  unbroken = digests(await project.json("run", "toy.ts").finally(() => project.remove()));
});

async function expectUnbrokenResult(project, { resumes }) {
  const result = await project.json("status");
  expect(result.status).toBe("completed");
  expect(digests(result)).toEqual(unbroken);
  const others = project.events(run, { type: "attempt-started" }).filter(({ step }) => step !== "model");
  expect(others.map(({ step }) => step)).toEqual([
    "read-numbers",
    "split-numbers",
    "subwords-numbers",
    "encode-numbers",
  ]);
  if (resumes) expect(project.events(run, { event: "resumed" })[0].data.update).toBeGreaterThan(0);
  expect(readdirSync(join(project.home, "temporary"))).toEqual([]);
}

test.each([
  { victims: ["compute"], unaided: true, resumes: true },
  { victims: ["server"], unaided: true, resumes: false },
  { victims: ["worker"], unaided: false, resumes: true },
  { victims: ["server", "compute", "worker"], unaided: false, resumes: true },
])("kill -9 of $victims in mid-training", async ({ victims, unaided, resumes }) => {
  const project = Project.forThisTest(files);
  await project.json("run", "toy.ts", "--detach");
  const pids = await project.nextCheckpoint(run);
  for (const victim of victims) process.kill(pids[victim], "SIGKILL");
  expect(project.events(run, { type: "step-finished", step: "model" })).toEqual([]);

  if (unaided) await until(() => project.events(run, { type: "run-ended" }).length > 0);
  else {
    await until(() => Object.values(pids).every(isGone));
    expect((await project.json("status")).status).toBe("interrupted");
    await project.json("resume");
  }
  await expectUnbrokenResult(project, { resumes });
});

test("cancel, then resume", async () => {
  const project = Project.forThisTest(files);
  await project.json("run", "toy.ts", "--detach");
  const { compute } = await project.nextCheckpoint(run);
  // Held still, because so short a training could end before the cancellation reaches it.
  process.kill(compute, "SIGSTOP");
  const cancelling = project.json("cancel");
  await sleep(3000);
  process.kill(compute, "SIGCONT");
  const cancelled = await cancelling;
  expect([cancelled.status, stepOf(cancelled, "model").status]).toEqual(["cancelled", "cancelled"]);
  await project.json("resume", "toy");
  await expectUnbrokenResult(project, { resumes: true });
});
