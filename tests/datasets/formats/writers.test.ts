import { readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { rawRow } from "../../../datasets/corpus.ts";
import { writeFiles } from "../../../datasets/formats/write-files.ts";
import { readFiles, readPairs } from "../../support/files.ts";
import { temporaryFolder } from "../../support/step.ts";

const languages = { source: "fr", target: "en" };

async function write(name, rows) {
  const { paths } = await writeFiles(join(temporaryFolder(), name), [rows], languages);
  return Object.fromEntries(paths.map((path) => [basename(path), readFileSync(path)]));
}

const units = [..."aक😀 \t\r\n\u2028\u0085\"'\\=-@<&,;\u200d", "]]>"];
const text = fc.string({ unit: fc.constantFrom(...units) });
const oneLine = (words) => words.replace(/\r\n|[\r\n\u2028\u0085]/g, " ");

test.each([
  ["t.jsonl", (words) => words],
  ["t.tmx", (words) => words],
  ["t.tsv.gz", (words) => oneLine(words).replaceAll("\t", " ").trim()],
  ["t", oneLine],
])("whatever the sentences hold, %s gives the pairs back", async (name, kept) => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, text)), async (generated) => {
      const pairs = [...generated, ["fin", "end"]];
      const files = await write(
        name,
        pairs.map(([source, target]) => rawRow(source, target, "a:1")),
      );
      expect(await readPairs(files)).toEqual(pairs.map((pair) => pair.map(kept)));
    }),
    { numRuns: 40 },
  );
});

test.each(["t.jsonl", "t.tsv"])("%s keeps provenance", async (name) => {
  const provenance = { corpus: "c", document: "d", speaker: "s", start: 0, end: 20 };
  expect(await readFiles(await write(name, [{ ...rawRow("a", "b", "a:1"), ...provenance }]))).toMatchObject([
    provenance,
  ]);
});

test("a formula stays text in TSV", async () => {
  const files = await write("t.tsv", [rawRow("=1+1", " @x", "-a:1")]);
  expect(files["t.tsv"].toString()).toContain("\n'=1+1\t'@x\t'-a:1\t");
});

test("an input is never overwritten, under any name", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "t.en"), "mine");
  symlinkSync(join(folder, "t.en"), join(folder, "link"));
  await expect(writeFiles(join(folder, "t"), [], languages, [join(folder, "link")])).rejects.toThrow(/being read/);
  expect(readdirSync(folder)).toEqual(["link", "t.en"]);
});

test("a failure leaves the folder as it was", async () => {
  const folder = temporaryFolder();
  writeFileSync(join(folder, "t.en"), "earlier");
  function* failing() {
    yield [rawRow("a", "b", "a:1")];
    throw new Error("broken");
  }
  await expect(writeFiles(join(folder, "t"), failing(), languages)).rejects.toThrow("broken");
  expect(readdirSync(folder)).toEqual(["t.en"]);
  expect(readFileSync(join(folder, "t.en"), "utf8")).toBe("earlier");
});
