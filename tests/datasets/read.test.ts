import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { concatStep } from "../../activities/concat.ts";
import { pairsStep } from "../../activities/pairs.ts";
import { readStep } from "../../activities/read.ts";
import { countRows, listParts, rawRow } from "../../datasets/corpus.ts";
import { readLineParallel } from "../../datasets/line-parallel.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

/** Like the store's copies, the paths say nothing of the names. */
function store(contents) {
  return Object.entries(contents).map(([name, content]) => {
    const path = join(temporaryFolder(), "file");
    writeFileSync(path, content);
    return { name, path };
  });
}

const read = (contents) =>
  runStep(readStep, { options: { paths: [], source: "hi", target: "en" }, files: store(contents) });

async function readPairs(contents) {
  const pairs = [];
  for await (const rows of readLineParallel(...store(contents)))
    pairs.push(...rows.map((row) => [row.source, row.target]));
  return pairs;
}

test("several pairs of files are read in turn, each row with its origin", async () => {
  const files = { "a.hi": "एक\nदो\n", "a.en": "one\ntwo\n", "b.hi.gz": gzipSync("तीन"), "b.en": "three" };
  const { output, summary } = await read(files);
  expect(await allRows(output("corpus"))).toEqual([
    rawRow("एक", "one", "a.hi:1"),
    rawRow("दो", "two", "a.hi:2"),
    rawRow("तीन", "three", "b.hi.gz:1"),
  ]);
  expect(summary.text).toBe("3 rows from 4 files");
});

test("however a file was saved, and whatever a line holds, the pairs are the same", async () => {
  const inner = fc.string({ unit: fc.constantFrom("a", "क", "😀", " ", "\t", "\r", "\u2028", "\u0085", '"', "\\") });
  const line = inner.map((text) => `x${text}y`);
  const style = fc.record({ bom: fc.constantFrom("", "\uFEFF"), end: fc.constantFrom("\n", "\r\n"), last: fc.nat(2) });
  const save = (lines, { bom, end, last }) => bom + lines.join(end) + end.repeat(last);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(line, line), { minLength: 2 }), style, style, async (pairs, first, second) => {
      const [sources, targets] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
      const found = await readPairs({ hi: save(sources, first), "en.gz": gzipSync(save(targets, second)) });
      expect(found).toEqual(first.last === 2 && second.last === 2 ? [...pairs, ["", ""]] : pairs);
    }),
    { numRuns: 40 },
  );
});

test("a long file is cut into parts, with characters and pairs whole across every buffer", async () => {
  const lines = (word) => Array.from({ length: 100_001 }, (_, index) => `${word}${index}\n`).join("");
  const corpus = (await read({ hi: lines("शब्द"), en: lines("w") })).output("corpus");
  expect(await countRows(corpus)).toBe(100_001);
  expect(await allRows(listParts(corpus)[1])).toEqual([rawRow("शब्द100000", "w100000", "hi:100001")]);
});

const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["fewer lines", "t.hi", "a\n", /t.hi has 1 line, but t.en has 3 lines/],
  ["more lines", "t.hi", "a\nb\nc\n\nd\n", /t.hi has 5 lines, but t.en has 3 lines/],
  ["Latin-1", "t.hi", Buffer.from("a\nb\ncafé\n", "latin1"), /t.hi, line 3: .*not UTF-8/],
  ["UTF-16", "t.hi", utf16("\uFEFFक\nख\nग\n"), /t.hi, line 1: .*UTF-16/],
  ["UTF-16 with no mark", "t.hi", utf16("a\nb\nc"), /t.hi, line 1: .*UTF-16/],
  ["a truncated gzip", "t.hi.gz", gzipSync("a\nb\nc\n").subarray(0, -4), /t.hi.gz, line \d: .*cut short/],
  ["text called gzip", "t.hi.gz", "a\nb\nc\n", /t.hi.gz, line 1: .*damaged/],
  ["an empty file", "t.hi", "", /t.hi is empty/],
  ["CR line ends", "t.hi", "a\rb\rc\r", /t.hi, line 1: lines end in CR/],
  ["an endless line", "t.hi.gz", gzipSync(`a\n${"b".repeat(1_000_001)}\nc\n`), /t.hi.gz, line 2: .*longer than 1 MB/],
])("%s is refused", async (_, name, content, message) => {
  const attempt = read({ [name]: content, "t.en": "x\ny\nz\n" });
  await expect(attempt).rejects.toMatchObject({ name: "UserError", message: expect.stringMatching(message) });
});

test("concat joins written-out pairs and other corpora in order", async () => {
  const written = await runStep(pairsStep, { options: { rows: [["a", "b"]] } });
  const corpora = [await makeCorpus([["c", "d"]]), temporaryFolder(), written.output("corpus")];
  const { output } = await runStep(concatStep, { options: {}, inputs: { corpora } });
  expect(await allRows(output("corpus"))).toEqual([rawRow("c", "d", "fixture:1"), rawRow("a", "b", "pairs:1")]);
});
