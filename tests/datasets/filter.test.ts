import { expect, test } from "vitest";
import { filterStep } from "../../activities/filter.ts";
import { brokenRule } from "../../datasets/filter-rules.ts";
import { experiment, filter, pairs } from "../../index.ts";
import { allRows, makeCorpus, runStep } from "../support/step.ts";

function planned(options = {}, languages = { source: "hi", target: "en" }) {
  return experiment("test", () => filter(pairs([], languages), options)).plan().steps[1].options;
}

const sentence = "The children walked to the river early in the morning to fetch water.";

test.each([
  ["", "text", "empty"],
  ["text", " \u200b\u00a0", "empty"],
  ["Same text ", "Same text", "copied"],
  ["<b>एक</b>", "one", "markup"],
  ["एक", 'one <a href="x">', "markup"],
  ["एक<br>", "one", "markup"],
  ["क".repeat(2001), "k".repeat(1999), "too-long"],
  ["हाँ", sentence, "length-ratio"],
  ["孩子们一大早就去河边打水。", sentence, undefined],
  ["ཕྲུ་གུ་ཚོ་ཞོགས་པ་སྔ་པོ་ཆུ་ལེན་དུ་གཙང་པོའི་འགྲམ་ལ་ཕྱིན།", sentence, undefined],
  ["जी", "Yes, that is right.", undefined],
  ["x < 3 और y > 2", "x < 3 and y > 2", undefined],
  ["<laughs> हाँ", "<laughs> yes", undefined],
  ["null", "None", undefined],
])("by default, %j and %j: %s", (source, target, reason) => {
  expect(brokenRule(source, target, planned())).toBe(reason);
});

test("each rule can be switched off", () => {
  const off = planned({ copied: false, markup: false, maxLength: false, maxRatio: false });
  expect(brokenRule("<b>a</b>", "<b>a</b>", off)).toBeUndefined();
  expect(brokenRule("a", "b".repeat(5000), off)).toBeUndefined();
});

test("between varieties of one language, an unchanged sentence is a fair translation", () => {
  expect(brokenRule("Guten Tag", "Guten Tag", planned({}, { source: "de", target: "de-CH" }))).toBeUndefined();
});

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
