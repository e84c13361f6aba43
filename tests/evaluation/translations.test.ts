import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { pivotStep } from "../../activities/steps/pivot.ts";
import { synthesizeStep } from "../../activities/steps/synthesize.ts";
import { partName } from "../../datasets/corpus.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { notRunFile } from "../../evaluation/summary.ts";
import { allRows, makeCorpus, runStep, temporaryFolder } from "../support/step.ts";

const textOf = (letters) =>
  makeCorpus(
    [...letters].map((letter) => [letter, ""]),
    { rowsPerPart: 3 },
  );

async function translationsIn(...files) {
  const folder = temporaryFolder();
  for (const [index, letters] of files.entries()) {
    const rows = [...letters].map((translation) => ({ translation }));
    await writeTable(join(folder, partName(index)), { translation: "text" }, rows);
  }
  return folder;
}

const synthesize = (corpus, translations) => runStep(synthesizeStep, { options: {}, inputs: { corpus, translations } });

test("each row gets its own translation, however the two are cut into files", async () => {
  const { output } = await synthesize(await textOf("abcdefgh"), await translationsIn("AB", "", "CDEFG", "H"));
  const pairs = (await allRows(output("corpus"))).map(({ source, target }) => source + target);
  expect(pairs.join(" ")).toBe("Aa Bb Cc Dd Ee Ff Gg Hh");
  await expect(synthesize(await textOf("abcd"), await translationsIn("ABC"))).rejects.toThrow("fewer translations");
});

test("a step that needs a system's translations says why there are none", async () => {
  const [text, translations] = [await textOf("a"), temporaryFolder()];
  writeFileSync(join(translations, notRunFile), "No endpoint is set.\n");
  await expect(synthesize(text, translations)).rejects.toThrow("not run: No endpoint is set.");
  const pivoted = runStep(pivotStep, { options: {}, inputs: { glosses: text, translations } });
  await expect(pivoted).rejects.toThrow("not run: No endpoint is set.");
});
