// Each mistake gives one message that names the file or step.
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { configFile, experimentFile, numberFiles, Project, stepOf } from "../support/project.ts";

const data = numberFiles("numbers", "hi", 50);
const numbers = 'corpus("numbers", "hi")';
const valid = { "toy.ts": experimentFile(`train("a", ${numbers}, tiny);`, { size: 1 }) };
const withBody = (body) => ({ "toy.ts": experimentFile(body) });
const run = ["run", "toy.ts"];

test.each([
  ["a missing corpus", withBody('corpus("absent", "hi");'), run, /^read absent: no file matches "absent"/],
  ["an unknown option", withBody(`train("a", ${numbers}, { dropot: 0 });`), run, /^train a: unknown option "dropot"/],
  [
    "a vocabulary that does not fit the parent",
    withBody(`const parent = train("parent", ${numbers}, tiny);
      train("child", ${numbers}, { from: parent, vocabulary: subwords(${numbers}, { size: 500 }) });`),
    run,
    /^train child: its vocabulary .* does not fit its parent "parent"/,
  ],
  ["a missing parent", withBody('model("nowhere");'), run, /^load nowhere: "nowhere" is neither RUN\/STEP nor/],
  ["a missing experiment", {}, run, /^There is no experiment file toy\.ts/],
  ["a syntax error", { "toy.ts": "\nconst a = ;" }, run, /^toy\.ts:2: syntax error/],
  ["an exception", { "toy.ts": "\n\nnothing();" }, run, /^toy\.ts:3: nothing is not defined/],
  ["a missing import", { "toy.ts": 'import "./other.ts";' }, run, /^toy\.ts.*other\.ts/],
  ["no default export", { "toy.ts": "export const a = 1;" }, run, /^toy\.ts exports no experiment/],
  ["an unknown parameter", valid, [...run, "--set", "sise=2"], /no parameter "sise"\. Did you mean "size"/],
  ["a setting with no value", valid, [...run, "--set", "size"], /^--set size: write it as name=value/],
  [
    "an unknown setting",
    { ...valid, "temporal.config.ts": configFile({ core: 1 }) },
    run,
    /^temporal\.config\.ts: unknown/,
  ],
  ["a beam of nothing", {}, ["translate", "a/b", "--beam", "0"], /^translate: option "beam"/],
  ["no run to show", {}, ["status"], /^There are no runs/],
])("%s is refused before anything is stored", async (_, files, args, message) => {
  const project = Project.forThisTest({ ...data, ...files });
  const { code, stdout, stderr } = await project.kunar(...args);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(/^kunar: .*\n$/);
  expect(stderr.slice("kunar: ".length)).toMatch(message);
  expect(existsSync(project.home)).toBe(false);
});

test("checking a plan, listing runs and stopping create no store", async () => {
  const project = Project.forThisTest({ ...data, ...valid });
  const plan = await project.json("plan", "toy.ts");
  expect(stepOf(plan, "read-numbers")).toMatchObject({ status: "will run", reasons: ["new"] });
  expect(stepOf(plan, "split-numbers")).toMatchObject({ status: "depends", dependsOn: ["read-numbers"] });
  expect(await project.json("runs")).toEqual([]);
  expect(await project.json("stop")).toEqual({ stopped: false, interrupted: [] });
  expect(existsSync(project.home)).toBe(false);
});

test("files of unequal length fail once, and an independent branch finishes", async () => {
  const project = Project.forThisTest({
    ...data,
    "uneven.hi": "a\nb\nc\n",
    "uneven.en": "a\nb\n",
    ...withBody(`corpus("uneven", "hi"); ${numbers};`),
  });
  const { code, stdout, stderr } = await project.kunar(...run, "--json");
  expect(code).toBe(1);
  expect(stderr.split("\n").filter((line) => line.includes("uneven.en"))).toEqual([
    expect.stringMatching(/^kunar: read uneven: .*uneven\.hi/),
  ]);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(JSON.parse(stdout).steps.map(({ status }) => status)).toEqual(["failed", "skipped", "completed", "completed"]);
  expect(project.events("toy-1", { type: "attempt-started", step: "read-uneven" })).toHaveLength(1);
});
