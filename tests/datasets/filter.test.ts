import { expect, test } from "vitest";
import { filterStep } from "../../activities/steps/filter.ts";
import { experiment, filter, pairs } from "../../index.ts";
import { allRows, makeCorpus, runStep } from "../support/step.ts";

function planned(options = {}, languages = { source: "hi", target: "en" }) {
  return experiment("test", () => filter(pairs([], languages), options)).plan().steps[1].options;
}

test("of duplicates, within or across parts, the first stays", async () => {
  const rows = ["ab|c", "ab |c", "a|bc", "|x", "|x", "a|bc", "ab|d"].map((row) => row.split("|"));
  const inputs = { corpus: await makeCorpus(rows, { rowsPerPart: 3, name: "t" }) };
  const { output, summary } = await runStep(filterStep, { options: planned(), inputs });
  expect((await allRows(output("corpus"))).map(({ origin }) => origin)).toEqual(["t:1", "t:3", "t:7"]);
  const dropped = await allRows(output("dropped"), ["origin", "reason"]);
  expect(dropped.map(Object.values).join(" ")).toBe("t:2,duplicate t:4,empty t:5,empty t:6,duplicate");
  expect(summary.text).toBe("3 rows kept, 4 dropped (duplicate: 2, empty: 2)");
  expect((await runStep(filterStep, { options: planned({ duplicates: false }), inputs })).summary.rows).toBe(5);
});

test("duplicates are found among thousands of rows", async () => {
  const rows = Array.from({ length: 6000 }, (_, index) => [`Satz ${(index * index) % 2503}`, "sentence"]);
  const inputs = { corpus: await makeCorpus(rows, { rowsPerPart: 2500 }) };
  const { output } = await runStep(filterStep, { options: planned({}, { source: "de", target: "en" }), inputs });
  const kept = await allRows(output("corpus"));
  expect(kept.map(({ source }) => source)).toEqual([...new Set(rows.map(([source]) => source))]);
});
