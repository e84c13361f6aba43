import { statSync } from "node:fs";
import { join } from "node:path";
import { collect } from "../../datasets/collect.ts";
import { fileList, type Parameters, withDatabase } from "../../datasets/database.ts";
import { queryRows } from "../../datasets/parquet.ts";
import { type Artifact, outputFolder } from "../../store/artifacts.ts";
import type { Store } from "../../store/store.ts";

/** The paths of an output's Parquet files. */
export function tablesOf(store: Store, { key, outputs }: Artifact, output: string): string[] {
  const names = Object.keys(outputs[output]?.files ?? {}).filter((name) => name.endsWith(".parquet"));
  return names.map((name) => join(outputFolder(store, key, output), name));
}

const answers = new Map<string, readonly unknown[]>();
const mostRowsKept = 200_000;
let rowsKept = 0;

/**
 * All rows of a query on `parquetFiles`, so it must be one that gives few. Answers are kept, because a live page asks
 * the same of the same artifacts again and again.
 */
export async function select<Row>(
  paths: string[],
  query: string,
  parameters: Parameters = {},
): Promise<readonly Row[]> {
  if (paths.length === 0) return [];
  const question = JSON.stringify([paths, statSync(paths[0]!).mtimeMs, query, parameters]);
  const known = answers.get(question);
  if (known) return known as Row[];
  const rows = await withDatabase("", (database) =>
    collect(queryRows<Row>(database, query, { ...parameters, files: fileList(paths) })),
  );
  if (rowsKept > mostRowsKept) {
    answers.clear();
    rowsKept = 0;
  }
  answers.set(question, rows);
  rowsKept += rows.length + 1;
  return rows;
}
