import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { countRows, listParts } from "../datasets/corpus.ts";
import { readTable } from "../datasets/parquet.ts";
import { notRunFile } from "../evaluation/summary.ts";
import { UserError } from "../plan/errors.ts";

/** The translations of one part's rows. A corpus and its translations are cut into parts differently. */
export async function translationsOfPart(corpus: string, part: string, translations: string): Promise<string[]> {
  const parts = listParts(corpus);
  let first = 0;
  for (const earlier of parts.slice(0, parts.indexOf(part))) first += await countRows(earlier);
  const end = first + (await countRows(part));

  const found: string[] = [];
  let row = 0;
  for (const file of listParts(translations)) {
    if (row >= end) break;
    const rows = await countRows(file);
    if (row + rows > first) {
      let at = row;
      for await (const batch of readTable<{ translation: string }>(file, ["translation"])) {
        for (const { translation } of batch) if (at++ >= first && at <= end) found.push(translation);
      }
    }
    row += rows;
  }
  if (found.length === end - first) return found;
  const reason = join(translations, notRunFile);
  throw new UserError(
    existsSync(reason) ? readFileSync(reason, "utf8").trim() : "there are fewer translations than rows.",
  );
}
