import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { gatherRun } from "../../report/data/gather.ts";
import { readRecord } from "../../report/data/record.ts";
import { appendToLog } from "../../store/run-log.ts";
import { findOrCreateRun, findRun, readPlan } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { browserTest, openInBrowser } from "../support/browser.ts";
import { configFile, numberFiles, Project } from "../support/project.ts";

// The child hardly trains, and so loses to its own parent.
const experiment = `
  import { compare, concat, experiment, filter, presets, read, split, train } from "kunar";
  export default experiment("toy", { data: "" }, ({ data }) => {
    const parts = ["a", "b"].map((name) => read(data + "/" + name, { name, source: "ur", target: "en" }));
    const urdu = split(filter(concat(parts, { name: "urdu" })), { dev: 10, test: 20 });
    const tiny = { ...presets.tiny, layers: 1, width: 32, heads: 2, feedForward: 64, batchTokens: 256, warmup: 20, learningRate: 0.01 };
    const alone = train("alone", urdu, { ...tiny, maxSteps: 60, validateEvery: 20 });
    const child = train("child", urdu, { ...tiny, from: alone, maxSteps: 3, warmup: 0, learningRate: 1 });
    return compare({ alone, "<i>child</i>": child }, urdu.test, { beam: 1, note: "Only <b>numbers</b>." });
  });`;

const project = new Project({
  "temporal.config.ts": configFile({ cores: 2 }),
  "toy.ts": experiment,
  ...numberFiles("a", "ur", 200),
  ...numberFiles("b", "ur", 5),
});
const store = new Store(project.home);
let scores: { chrf: number }[];

beforeAll(async () => {
  ({ scores } = await project.json("run", "toy.ts", "--set", `data=${project.folder}`));
});
afterAll(() => project.remove());

const gather = (run) => gatherRun(readRecord(store, findRun(store, run)));

browserTest("the report of a real run opens offline, and says what was found", async () => {
  const { output, findings } = await project.json("report", "toy-1");
  expect(output).toBe(join(project.folder, "toy-1.html"));
  expect(readFileSync(output, "utf8")).not.toContain(project.folder);
  expect(findings.map(({ kind }) => kind)).toContain("negative-transfer");

  const { page, problems } = await openInBrowser(output);
  expect(await page.locator("#findings").textContent()).toContain("Transfer was negative for <i>child</i>");
  expect(await page.locator("#results .note").textContent()).toBe("Only <b>numbers</b>.");
  expect(await page.locator(".score b").nth(1).textContent()).toBe(scores[0].chrf.toFixed(1));
  expect(await page.locator("circle.chosen").count()).toBe(4);
  expect(await page.locator(".node").count()).toBe(await page.locator(".step").count());
  expect(problems).toEqual([]);
});

test("curves, sentences and the funnel come from the steps' outputs", async () => {
  const { curves, results, funnels } = await gather("toy-1");
  expect(curves[0].validations.map(({ update }) => update)).toEqual([20, 40, 60]);
  expect(results[0].sentences).toHaveLength(20);
  expect(funnels.at(-1)).toMatchObject([
    { kept: 205 },
    {
      kept: 200,
      byCorpus: [
        { corpus: "a", kept: 200 },
        { corpus: "b", kept: 0, reasons: { duplicate: 5 } },
      ],
    },
    { kept: 170, heldOut: { dev: 10, test: 20 } },
  ]);
});

test("a table is printed, or written in the format of its file's ending", async () => {
  const { stdout } = await project.kunar("report", "toy-1", "--format", "markdown");
  expect(stdout).toContain("| \\<i\\>child\\</i\\> | ");
  const { output } = await project.json("report", "toy-1", "--output", "tables/scores.csv");
  expect(Number(parse(readFileSync(output), { columns: true })[0].chrf)).toBe(scores[0].chrf);
});

test("a failed run has a page with its cause and its cached steps' times, but no table", async () => {
  await findOrCreateRun(store, { ...readPlan(store, "toy-1"), parameters: {} });
  const [{ time: _, ...read }] = project.events("toy-1", { type: "step-finished", step: "read-a" });
  const failure = { type: "step-failed", step: "read-b", message: `${project.folder}/b.en is empty.` };
  appendToLog(store, "toy-2", { ...read, cached: true }, failure, { type: "run-ended", status: "failed" });

  const { status, findings } = await project.json("report");
  expect(status).toBe("failed");
  expect(findings[1].text).toBe("The step read b failed. …/b.en is empty.");
  expect((await gather("toy-2")).steps[0].work.run).toBe("toy-1");
  expect(await project.kunar("report", "--format", "csv")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("toy-2 has no scores"),
  });
  expect((await project.kunar("report", "--output", ".")).stderr).toContain("Name another file with --output.");
});
