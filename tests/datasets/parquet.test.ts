import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { countRows, listParts, rawRow, readAllRows, rowColumnNames } from "../../datasets/corpus.ts";
import { readTable, writeTable } from "../../datasets/parquet.ts";
import { allRows, makeCorpus, temporaryFolder } from "../support/step.ts";

const columns = { 'a "text"': "text", order: "integer", loss: "real" };
const newPath = () => join(temporaryFolder(), "table.parquet");

test("any values come back as written", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\uFEFFa", "a\0b", "'; --", "null"));
  const row = fc.tuple(
    ...[text, fc.maxSafeInteger(), fc.double()].map((value) => fc.option(value, { nil: undefined })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(row, { size: "medium" }), async (values) => {
      const rows = values.map(([text, order, loss]) => ({ 'a "text"': text, order, loss }));
      const path = newPath();
      await writeTable(path, columns, rows);
      expect(await allRows(path, columns)).toEqual(rows);
    }),
    { numRuns: 10 },
  );
});

test("any rows come back from a part as written, in order", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("\uFEFFa", "a\0b", "", "plain"));
  const details = fc.record({ originalSource: text, speaker: text, end: fc.nat() }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(text, text, details), { minLength: 1 }), async (kinds) => {
      const rows = Array.from({ length: 2100 }, (_, index) => {
        const [source, target, others] = kinds[index % kinds.length];
        return { ...rawRow(source, target, `t:${index}`), ...others };
      });
      expect(await readAllRows([await makeCorpus(rows)], rowColumnNames)).toEqual(rows);
    }),
    { numRuns: 8 },
  );
});

test("the bytes depend on neither the path nor the batches", async () => {
  const rows = Array.from({ length: 5000 }, (_, order) => ({
    order,
    loss: order / 7,
    'a "text"': `row ${order % 90}`,
  }));
  async function* batches() {
    for (let start = 0; start < rows.length; start += 777) yield rows.slice(start, start + 777);
  }
  const awkward = join(temporaryFolder(), "it's [a] *order=1");
  mkdirSync(awkward);
  const [first, second] = [newPath(), join(awkward, "other.parquet")];
  await writeTable(first, columns, rows);
  await writeTable(second, columns, batches());
  expect(readFileSync(second).equals(readFileSync(first))).toBe(true);
  expect(await allRows(second, columns)).toEqual(rows);
});

test("a corpus is read in the order of its parts, and may be left early", async () => {
  const pairs = Array.from({ length: 5 }, (_, index) => [`s${index}`, `t${index}`]);
  const corpus = await makeCorpus(pairs, { rowsPerPart: 2 });
  expect(await countRows(corpus)).toBe(5);
  expect((await allRows(corpus)).map(({ source, target }) => [source, target])).toEqual(pairs);
  for await (const batch of readTable(listParts(corpus), ["source"])) {
    expect(batch).toEqual([{ source: "s0" }, { source: "s1" }]);
    break;
  }
});

test("an empty folder is an empty corpus", async () => {
  expect(await countRows(temporaryFolder())).toBe(0);
  expect(await allRows(temporaryFolder())).toEqual([]);
});
