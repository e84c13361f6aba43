// One parent and child, and what a user does with them afterwards.
import { cpSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { countRows } from "../../datasets/corpus.ts";
import { kunarPackage } from "../../toolchain/package-root.ts";
import { computedSteps, experimentFile, numberFiles, Project, stepOf, until } from "../support/project.ts";

const project = new Project({
  ...numberFiles("hindi/a", "hi", 300),
  ...numberFiles("hindi/b", "hi", 300, 20_011),
  ...numberFiles("urdu", "ur", 100, 30_013),
  "toy.ts": experimentFile(
    `const [hindi, urdu] = [corpus("hindi", "hi"), corpus("urdu", "ur")];
     const parent = train("parent", hindi, { ...tiny, maxSteps: 300, validateEvery: 100 });
     const child = train("child", urdu, { ...tiny, from: parent, maxSteps: set.steps, dropout: set.dropout });
     compare({ child }, urdu.test, { note: "A toy." });`,
    { steps: 20, dropout: 0.1 },
  ),
  "grandchild.ts": experimentFile(
    `train("grandchild", corpus("urdu", "ur"), { ...tiny, from: model(set.parent), maxSteps: 5 });`,
    { parent: "" },
  ),
});
const folderOf = (result, step, output) => join(project.home, "artifacts", stepOf(result, step).key, output);
let first: ReturnType<typeof JSON.parse>;

beforeAll(async () => {
  first = await project.json("run", "toy.ts");
});
afterAll(() => project.remove());

test("a run reports its steps and scores", async () => {
  expect(project.events("toy-1")[0]).toMatchObject({ type: "run-started", version: kunarPackage().version });
  expect(first).toMatchObject({
    run: "toy-1",
    status: "completed",
    scores: [{ system: "child", testSet: "urdu", bleu: expect.any(Number), chrf: expect.any(Number) }],
  });
  expect(stepOf(first, "parent")).toMatchObject({ kind: "train", status: "completed", cached: false });
  expect(stepOf(first, "parent").artifact).toMatch(/^[0-9a-f]{64}$/);
  expect((await project.kunar("status")).stdout).toMatch(
    /train parent +done.*BLEU +chrF +TER\nchild +urdu.*A toy\..*reference/s,
  );
});

test("changing one option of the child retrains only the child", async () => {
  const { stdout } = await project.kunar("plan", "toy.ts", "--set", "dropout=0.2");
  expect(stdout).toMatch(/train parent +cached/);
  expect(stdout).toMatch(/train child +will run: dropout changed from 0.1 to 0.2/);
  expect(stdout).toMatch(/translate child +depends on train child/);

  const changed = await project.json("run", "toy.ts", "--set", "dropout=0.2");
  expect(changed.run).toBe("toy-2");
  expect(computedSteps(changed).filter((name) => name !== "compare")).toEqual(["child", "translate-child"]);
  expect(stepOf(changed, "child").artifact).not.toBe(stepOf(first, "child").artifact);
});

test("raising the step limit goes on from the last checkpoint", async () => {
  const { run } = await project.json("run", "toy.ts", "--set", "steps=30");
  expect(project.events(run, { event: "resumed" })).toMatchObject([{ step: "child", data: { update: 20 } }]);
});

test("a finished run's model is a parent, by name or as a folder", async () => {
  const byName = await project.json("run", "grandchild.ts", "--set", "parent=toy-1/child");
  expect(computedSteps(byName)).toContain("grandchild");
  expect(stepOf(byName, "load-child").artifact).toBe(stepOf(first, "child").artifact);
  const trainedOn = await Promise.all(
    ["hindi", "urdu"].map((name) => countRows(folderOf(first, `split-${name}`, "train"))),
  );
  expect(await countRows(folderOf(byName, "load-child", "seen"))).toBe(trainedOn[0] + trainedOn[1]);
  const inode = (result, step) => statSync(join(folderOf(result, step, "model"), "model.json")).ino;
  expect(inode(byName, "load-child")).toBe(inode(first, "child"));

  cpSync(folderOf(first, "child", "model"), join(project.folder, "saved"), { recursive: true });
  const byFolder = await project.json("run", "grandchild.ts", "--set", "parent=saved");
  expect(computedSteps(byFolder)).toEqual(["load-saved"]);
  expect(readdirSync(folderOf(byFolder, "load-saved", "seen"))).toEqual([]);
  expect(stepOf(byFolder, "grandchild").artifact).toBe(stepOf(byName, "grandchild").artifact);
});

test("translate answers each line as it comes, with one line", async () => {
  const { child, output, result } = project.start("translate", "toy-1/parent", "--beam", "2");
  child.stdin.write("hb hc hd he hf hg hh\n");
  await until(() => output.stdout.endsWith("\n"));
  child.stdin.end("\nhb\u2028hc\rhd\nhb hc hd he hf hg hh\r\nhb hc hd he hf hg hh");
  const { code, stdout } = await result;
  const [line, ...rest] = stdout.split("\n");
  expect(code).toBe(0);
  expect(line).toMatch(/^one two three/);
  expect(rest).toEqual(["", expect.any(String), line, line, ""]);
});

test("a finished experiment run again computes nothing, and starts nothing", async () => {
  await project.json("stop");
  const again = await project.json("run", "toy.ts");
  expect(again).toMatchObject({ run: "toy-1", status: "completed", scores: first.scores, worker: null });
  expect(computedSteps(again)).toEqual([]);
  expect(again.steps.map(({ artifact }) => artifact)).toEqual(first.steps.map(({ artifact }) => artifact));
});
