import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { filesIn } from "../../store/disk.ts";
import { completion, startChatServer } from "../support/chat-server.ts";
import { computedSteps, configFile, numberFiles, Project } from "../support/project.ts";
import { allRows } from "../support/step.ts";

const key = "sk-test-4f9a81c7d2e6b035";

const experiment = `
  import { compare, experiment, languageModel, outputOf, read, wordForWord } from "kunar";
  export default experiment("toy", () => {
    const [train, test] = ["train", "test"].map((name) => read(name, { name, source: "ur", target: "en" }));
    return compare({ word: wordForWord(train), llm: languageModel(train), other: outputOf("test.en") }, test);
  });`;

test("baselines run without an endpoint, then without a key, then with one that is stored nowhere", async () => {
  const server = await startChatServer(({ authorization }, count) => {
    const echo = { statusText: `Got ${authorization}`, body: { error: { message: `Got ${authorization}` } } };
    if (!authorization) return { status: 401 };
    return count === 2 ? { status: 503, ...echo } : completion(`one ${authorization}`);
  });
  const files = { ...numberFiles("train", "ur", 100), ...numberFiles("test", "ur", 3, 5_000_003) };
  const project = Project.forThisTest({ "toy.ts": experiment, ...files });
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("KUNAR_LLM_KEY", "");

  const first = await project.kunar("run", "toy.ts");
  expect(first.code, first.stderr).toBe(0);
  expect(first.stdout).toMatch(/word +test +100\.0/);
  expect(first.stdout).toMatch(/llm.*not run/);
  expect(first.stdout).toMatch(/other.*unknown/);

  const languageModel = { endpoint: `${server.endpoint}/`, model: "mock", concurrency: 1 };
  project.write({ "temporal.config.ts": configFile({ languageModel }) });
  expect((await project.kunar("run", "toy.ts")).stderr).toContain("The worker was started without KUNAR_LLM_KEY");

  // That worker is still there.
  vi.stubEnv("KUNAR_LLM_KEY", key);
  const last = await project.json("run", "toy.ts");
  expect(computedSteps(last)).toEqual(["prompt-test", "compare"]);
  expect(server.requests).toHaveLength(5);
  expect(project.events("toy-2", { event: "retry" })[0].message).toContain("503 Got Bearer [key]: Got Bearer [key]");

  await project.kunar("stop");
  const paths = filesIn(project.home).map((path) => join(project.home, path));
  expect(paths.filter((path) => readFileSync(path).includes(key))).toEqual([]);
  // Parquet is compressed.
  const tables = paths.filter((path) => /translations.part-/.test(path));
  const stored = JSON.stringify(await Promise.all(tables.map((path) => allRows(path, ["translation"]))));
  expect(stored).toContain("one Bearer [key]");
  expect(stored).not.toContain(key);
});
