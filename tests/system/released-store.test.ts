import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { OpusServer } from "../support/opus-server.ts";
import { computedSteps } from "../support/project.ts";
import { releasedProject, snapshotOf } from "../support/released-store.ts";

test("a store of the first release opens whole", async () => {
  const project = releasedProject();
  const text = (name) => readFileSync(join(project.folder, name), "utf8");
  const recorded = JSON.parse(text("status.json"));

  expect(await project.json("runs")).toMatchObject([
    { run: "numbers-2", status: "interrupted", finishedSteps: 8 },
    { run: "numbers-1", status: "completed", finishedSteps: 11 },
  ]);
  expect(await project.json("status", "numbers-1")).toMatchObject(recorded);
  expect((await project.kunar("history")).stdout).toContain("attempt 1 was last seen at update 100");
  await project.json("report", "numbers-1", "--output", "report.html");
  expect(text("report.html")).toContain(recorded.scores[0].bleu.toFixed(1));

  const translating = project.start("translate", "numbers-1/model");
  translating.child.stdin.end(text("numbers.xx"));
  const then = text("translations.en").split("\n");
  const now = (await translating.result).stdout.split("\n");
  // Another processor may round a close call the other way.
  expect(now.filter((line, index) => line === then[index]).length).toBeGreaterThan(0.95 * then.length);

  const again = await project.json("run", "numbers.ts");
  expect([again.run, computedSteps(again), again.scores]).toMatchObject(["numbers-1", [], recorded.scores]);

  await project.json("gc", "--yes");
  await project.json("resume", "numbers-2", "--detach");
  const followed = await project.kunar("logs", "--follow", "--step", "model");
  expect(followed.stdout).toMatch(/train model: resumed from update 100.*train model: done: best at/s);
  expect(followed.stdout).not.toContain("compare");
  const history = await project.json("history");
  expect(history).toMatchObject({ status: "completed", temporal: true, lost: { attempts: 1 } });
  expect(history.attempts.filter(({ step }) => step === "model")).toMatchObject([
    { outcome: "vanished", worker: { host: "elsewhere" } },
    { outcome: "finished", resumedFrom: 100, validations: 2 },
  ]);
  expect(computedSteps(await project.json("status"))).toEqual(["model", "translate-model", "compare"]);
});

test("every command that uses a store refuses one of a newer format, and leaves it untouched", async () => {
  const project = releasedProject();
  project.write({ ".kunar/store.json": '{"format":999,"id":"later"}' });
  const before = snapshotOf(project.home);
  // `track` and `worker` would stop sooner for want of a server.
  const server = await OpusServer.forThisTest();
  vi.stubEnv("MLFLOW_TRACKING_URI", server.origin);
  onTestFinished(() => void vi.unstubAllEnvs());

  const help = (await project.kunar("--help")).stdout.split("Commands:")[1];
  const storeless = ["init", "samples", "read", "align", "score", "help"];
  const commands = [...help.matchAll(/^ {2}(\w+)((?: [[<]\S+)*)/gm)].filter(([, name]) => !storeless.includes(name));
  expect(commands.length).toBeGreaterThan(12);
  const extras = { gc: ["--yes"], doctor: ["--repair"], worker: ["--address", new URL(server.origin).host] };
  for (const [, name, usage] of commands) {
    const args = [...usage.matchAll(/<(.*?)>/g)].map(([, what]) =>
      what === "file" ? "numbers.ts" : "numbers-1/model",
    );
    const { code, stderr } = await project.kunar(name, ...args, ...(extras[name] ?? []));
    expect({ name, code, stderr }).toEqual({ name, code: 1, stderr: expect.stringContaining("has format 999") });
  }
  expect(snapshotOf(project.home)).toEqual(before);
  expect(server.requests).toEqual([]);
});
