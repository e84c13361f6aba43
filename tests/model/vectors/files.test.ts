import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { saveDescription, saveTable } from "../../../model/vectors/tables.ts";
import { exportVecFile } from "../../../model/vectors/vec-export.ts";
import { temporaryFolder } from "../../support/step.ts";
import { readVec } from "../../support/vectors.ts";

const BODY = "the 0.5 -1e-0 \n1990 2 3 \nno\u00a0break 4 5 \n";
const EXPECTED = { the: [0.5, -1], 1990: [2, 3], "no\u00a0break": [4, 5] };

test.each([
  ["with a header", "a.vec", `3 2\n${BODY}`],
  ["without one", "a.txt", BODY],
  ["from Windows", "a.vec", `\uFEFF3 2\n${BODY}\n`.replaceAll("\n", "\r\n")],
  ["with tabs", "a.vec", BODY.replaceAll(" ", "\t")],
  ["in gzip", "a.vec.gz", gzipSync(BODY)],
  ["in a zip", "a.vec.zip", zipSync({ "a.vec": Buffer.from(BODY) })],
])("a file is read %s", async (_, name, content) => {
  const { vectors, summary } = await readVec(content, { name });
  expect(Object.fromEntries(vectors)).toEqual(EXPECTED);
  expect(summary.text).toBe("3 words in 2 dimensions");
});

test("a limit stops before whatever follows, and a repeated token keeps its first vector", async () => {
  const { vectors, summary } = await readVec("99 2\n▁a 1 2\n▁a 3 4\n. . . 5 6\nbroken\n", { limit: 2 });
  expect(Object.fromEntries(vectors)).toEqual({ "▁a": [1, 2], ". . .": [5, 6] });
  expect(summary.text).toBe("2 pieces in 2 dimensions; 1 repeat left out");
});

test.each([
  ["", "has no vectors"],
  ["a 1 2\nb 1\n", "line 2: expected a token and 2 numbers, but found 1"],
  ["a 1 2\nb 1 2 3\n", "line 2: expected a token and 2 numbers, but found 3"],
  ["a 1 2\nb nan 2\n", 'line 2: "nan" is not a number'],
  ["a 1e39 2\n", '"1e39" is not a number'],
  ["a 0,5 2\n", '"0,5" is not a number'],
  ["a,1,2\n", "line 1: expected a token and 1 to 1,024 numbers"],
  ["5 2\na 1 2\n", "has 1 vector, but its first line promises 5"],
  ["99000000 300\n", 'Read fewer, with "limit"'],
])("%j is refused", async (content, message) => {
  await expect(readVec(content)).rejects.toThrow(message);
});

test("a binary model and a zip of several files are refused", async () => {
  await expect(readVec("", { name: "cc.bin.gz" })).rejects.toThrow("Give its .vec file");
  const zip = zipSync({ a: Buffer.from(BODY), b: Buffer.from(BODY) });
  await expect(readVec(zip, { name: "a.zip" })).rejects.toThrow("holds 2 files");
});

test("what is exported reads back exactly, but for tokens with white space", async () => {
  const token = fc.string({ unit: "binary", minLength: 1 }).filter((text) => !/[ \t-\r\0]/.test(text));
  const float = fc.float({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  const entries = fc.uniqueArray(fc.tuple(token, fc.tuple(float, float, float)), {
    minLength: 1,
    selector: ([key]) => key,
  });
  await fc.assert(
    fc.asyncProperty(entries, fc.constantFrom("a.vec", "a.vec.gz"), async (entries, name) => {
      const folder = temporaryFolder();
      await saveTable(folder, "tokens", [...entries, ["a\tb", [1, 2, 3]]]);
      saveDescription(folder, { unit: "words", dimensions: 3 });
      const result = await exportVecFile(folder, join(folder, name));
      expect(result).toEqual({ vectors: entries.length, dimensions: 3, leftOut: 1 });
      expect([...(await readVec(readFileSync(join(folder, name)), { name })).vectors]).toEqual(entries);
    }),
    { numRuns: 30 },
  );
});
