// Reads a system's `translations` output.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listParts } from "../datasets/corpus.ts";
import { readWholeTable } from "../datasets/parquet.ts";
import { UserError } from "../plan/errors.ts";
import { notRunFile } from "./summary.ts";

export function reasonNotRun(folder: string): string | undefined {
  const path = join(folder, notRunFile);
  return existsSync(path) && listParts(folder).length === 0 ? readFileSync(path, "utf8").trim() : undefined;
}

/** For the steps that cannot do without the translations. */
export function checkWasRun(folder: string): void {
  const reason = reasonNotRun(folder);
  if (reason !== undefined) throw new UserError(`its system was not run: ${reason}`);
}

export async function readTranslations(parts: readonly string[]): Promise<string[]> {
  return (await readWholeTable<{ translation: string }>(parts, ["translation"])).map(({ translation }) => translation);
}
