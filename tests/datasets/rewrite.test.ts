import { expect, test } from "vitest";
import { normalizeStep, transliterateStep } from "../../activities/steps/rewrite.ts";
import { rawRow } from "../../datasets/corpus.ts";
import { allRows, makeCorpus, runStep } from "../support/step.ts";

test("normalize rewrites the working text of the chosen side, and adds up the shards' counts", async () => {
  const rows = ["ONE", "two", "three", "four", "FIVE"].map((word, index) => rawRow("SAME", word, `t:${index}`));
  const options = { target: { kind: "normalize", language: "en", rules: ["lowercase"] } };
  const corpus = await makeCorpus(rows, { rowsPerPart: 2 });
  const { output, summary } = await runStep(normalizeStep, { options, inputs: { corpus } });
  expect(await allRows(output("corpus"))).toEqual(rows.map((row) => ({ ...row, target: row.target.toLowerCase() })));
  expect(summary).toMatchObject({ text: "5 rows (lowercase: 2)", counts: { lowercase: 2 } });
});

test("transliterate keeps the original beside the Latin text", async () => {
  const row = rawRow("भारत", "भारत", "t:1");
  const options = { source: { kind: "transliterate", scheme: "standard" } };
  const { output } = await runStep(transliterateStep, { options, inputs: { corpus: await makeCorpus([row]) } });
  expect(await allRows(output("corpus"))).toEqual([{ ...row, source: "bhārata" }]);
});
