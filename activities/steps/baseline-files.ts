// What every baseline's step reads and writes.
import { join } from "node:path";
import { partName, readAllRows } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { writeTable } from "../../datasets/parquet.ts";
import type { StepSummary } from "../step.ts";
import { translationColumns } from "./translation-columns.ts";

export async function readSources(corpus: string): Promise<string[]> {
  return (await readAllRows([corpus], ["originalSource"])).map(({ originalSource }) => originalSource);
}

/** As a model's translations, but without scores. */
export async function writeTranslations(
  folder: string,
  sources: readonly string[],
  translations: readonly string[],
): Promise<StepSummary> {
  const rows = sources.map((source, row) => ({ source, translation: translations[row], rank: 1 }));
  await writeTable(join(folder, partName(0)), translationColumns, rows);
  const empty = translations.filter((translation) => translation.trim() === "").length;
  const text = countOf(rows.length, "translation") + (empty > 0 ? ` (${countOf(empty, "empty one")})` : "");
  return { text, rows: rows.length, empty };
}
