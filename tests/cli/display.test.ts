import { expect, onTestFinished, test, vi } from "vitest";
import { printResult } from "../../cli/output.ts";
import { openDisplay, stepsInView } from "../../cli/runs/progress.ts";
import { comparisonBlocks } from "../../cli/runs/run-report.ts";
import { describeProgress } from "../../cli/runs/step-table.ts";
import { duration } from "../../report/format.ts";

test.each([
  [0.26, "0.3 s"],
  [59.6, "1 min 0 s"],
  [3725, "1 h 2 min"],
  [200_000, "2 d 7 h"],
])("%d seconds read as %s", (seconds, text) => {
  expect(duration(seconds)).toBe(text);
});

test("a training's progress shows loss, speed and time left", () => {
  const progress = { done: 1200, total: 5000, unit: "updates", loss: 3.456, tokensPerSecond: 8123.4, secondsLeft: 90 };
  expect(describeProgress(progress)).toBe("1,200/5,000 updates, loss 3.46, 8,123 tokens/s, at most 1 min 30 s left");
  expect(describeProgress({ done: 3, unit: "rows", loss: null })).toBe("3 rows");
});

test("a short terminal shows the steps that matter", () => {
  const statuses = ["failed", "completed", "completed", "completed", "running", "pending", "pending", "pending"];
  const steps = statuses.map((status, name) => ({ name, status }));
  expect(stepsInView(steps, 3).map(({ name }) => name)).toEqual([0, 4, 5]);
});

test("a result's text keeps its line breaks, and a listed line cannot have any", () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  printResult({}, null, () => "a\nb\u001b");
  printResult({}, null, () => ["a\nb", "c"]);
  expect(log.mock.calls).toEqual([["a\nb\\u001b"], ["a\\u000ab\nc"]]);
});

test("a long sample translation is cut short", () => {
  const samples = [{ source: "a", reference: "b", translations: { stuck: "the ".repeat(500) } }];
  const comparisons = [{ name: "compare", notRun: [], pairs: [], notes: [], samples }];
  expect(comparisonBlocks({ scores: [], comparisons, terms: [] }).at(-1).at(-1)).toMatch(/^stuck +[the ]{20,200}…$/);
});

test("an error that quotes a file cannot steer the live display", async () => {
  let written = "";
  const stderr = { isTTY: true, columns: 80, rows: 24, write: (text) => (written += text) };
  const spy = vi.spyOn(process, "stderr", "get").mockReturnValue(stderr);
  vi.stubEnv("TERM", "xterm");
  onTestFinished(() => void [spy.mockRestore(), vi.unstubAllEnvs()]);
  const display = await openDisplay();
  display.update({ steps: [{ name: "a", label: "read a", status: "retrying", error: "bell\u0007" }] }, []);
  display.note("note\u0007");
  expect(written).toMatch(/bell\\u0007.*note\\u0007/s);
});
