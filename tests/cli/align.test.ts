import { expect, test } from "vitest";
import { madeUpPairs } from "../support/made-up-pairs.ts";
import { Project } from "../support/project.ts";

const align = (files, ...options) => Project.forThisTest(files).start("align", "a", "b", ...options).result;

const files = {
  a: "=Ana sosa livru 12.\n\nNia fila ba Dili iha 1999. Depois nia toba.\n",
  b: "Ana bought 12 books.\nShe went back to Dili in 1999.\nThen she slept.\n",
};

test("with --presplit, JSON gives the numbers of lines from 0, blank ones counted", async () => {
  const { stdout } = await align(files, "--presplit", "--json");
  expect(JSON.parse(stdout)).toEqual([
    { source: [0], target: [0], score: expect.any(Number) },
    { source: [2], target: [1, 2], score: expect.any(Number) },
  ]);
});

test("running text is split, and printed as TSV in which no cell is a formula", async () => {
  const { stdout } = await align(files, "--source", "tet", "--target", "en");
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\t").slice(0, 2)),
  ).toEqual([
    ["tet", "en"],
    ["'=Ana sosa livru 12.", "Ana bought 12 books."],
    ["Nia fila ba Dili iha 1999.", "She went back to Dili in 1999."],
    ["Depois nia toba.", "Then she slept."],
  ]);
});

test("unrelated files give a warning, and an empty one an error", async () => {
  const rows = madeUpPairs(120);
  const [a, b] = [0, 1].map((side) =>
    rows
      .slice(60 * side, 60 * side + 60)
      .map((row) => row[side])
      .join(" "),
  );
  expect((await align({ a, b }, "--json")).stderr).toMatch(/^0 links.*\nwarning: a and b seem unrelated/);
  expect((await align({ a, b: "\n" }, "--json")).stderr).toContain("b is empty");
});
