import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { concatStep } from "../../activities/steps/concat.ts";
import { pairsStep } from "../../activities/steps/pairs.ts";
import { readStep, rowsPerStretch } from "../../activities/steps/read.ts";
import { countRows, listParts, rawRow } from "../../datasets/corpus.ts";
import { readPairs, store } from "../support/files.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const read = (contents, given = {}) =>
  runStep(readStep, { options: { paths: [], source: "hi", target: "en" }, files: store(contents), ...given });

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

test("an interrupted read of a long pair of files keeps its finished parts, and ends with the same rows", async () => {
  const length = rowsPerStretch + 50_000;
  const lines = (word) => Array.from({ length }, (_, index) => `${word}${index + 1}\n`).join("");
  const files = { hi: lines("शब्द"), en: lines("w") };
  const [interruption, own] = [new AbortController(), temporaryFolder()];
  const progress = ({ done }) => done > rowsPerStretch && interruption.abort(new Error("stopped"));
  const first = read(files, { checkpoints: { own, earlier: [] }, signal: interruption.signal, progress });
  await expect(first).rejects.toThrow("stopped");

  const second = await read(files, { checkpoints: { own: temporaryFolder(), earlier: [own] } });
  expect(second.progress.at(-1).done).toBe(50_000);
  expect(await countRows(second.output("corpus"))).toBe(length);
  const numbers = Array.from({ length: 50_000 }, (_, index) => rowsPerStretch + index + 1);
  const last = await allRows(listParts(second.output("corpus")).at(-1), ["source", "target", "origin"]);
  expect(last.map((row) => Object.values(row).join()).join()).toBe(numbers.map((n) => `शब्द${n},w${n},hi:${n}`).join());

  // As after a crash between finishing and publishing.
  const third = await read(files, { checkpoints: { own: temporaryFolder(), earlier: [own] } });
  expect(third.progress.at(-1).done).toBe(50_000);
}, 60_000);

test("a file without translations is named among others, and refused alone", async () => {
  const untranslated = { "b.csv": "hi,en\nदो,\n" };
  const { summary } = await read({ "a.csv": "hi,en\nएक,one\n", ...untranslated });
  expect(summary.text).toBe('2 rows from 2 files; no translations between "hi" and "en" in "b.csv"');
  await expect(read(untranslated)).rejects.toThrow(/no translations .* b.csv has "hi" \(1 text\)/);
});

test("monolingual text has a row for each line that is not blank", async () => {
  const { output } = await read({ "a.txt": "एक\n\nदो\n" }, { options: { paths: [], source: "hi" } });
  expect(await allRows(output("corpus"))).toEqual([rawRow("एक", "", "a.txt:1"), rawRow("दो", "", "a.txt:3")]);
});

const utf16 = (text) => Buffer.from(text, "utf16le");

test.each([
  ["fewer lines", "t.hi", "a\n", /t.hi has 1 line, but t.en has 3 lines/],
  ["more lines", "t.hi", "a\nb\nc\n\nd\n", /t.hi has 5 lines, but t.en has 3 lines/],
  ["Latin-1", "t.hi", Buffer.from("a\nb\ncafé\n", "latin1"), /t.hi, line 3: .*not UTF-8/],
  ["UTF-16 that is cut short", "t.hi", utf16("\uFEFFक\nख\nग").subarray(0, -1), /t.hi, line 3: .*UTF-16/],
  ["UTF-16 with no mark", "t.hi", utf16("a\nb\nc"), /t.hi, line 1: .*UTF-16/],
  [
    "a truncated gzip",
    "t.hi.gz",
    gzipSync("a\nb\nc\n").subarray(0, -4),
    /t.hi.gz, after \d unpacked bytes: .*cut short/,
  ],
  ["text called gzip", "t.hi.gz", "a\nb\nc\n", /t.hi.gz, after 0 .*damaged/],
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
  const { output } = await runStep(concatStep, { options: { names: ["a", "b", "c"] }, inputs: { corpora } });
  expect(await allRows(output("corpus"))).toMatchObject([rawRow("c", "d", "fixture:1"), rawRow("a", "b", "pairs:1")]);
});
