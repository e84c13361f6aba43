import { join } from "node:path";
import { fileList, type Parameters, withDatabase } from "../../datasets/database.ts";
import { queryRows } from "../../datasets/parquet.ts";
import { type Artifact, outputFolder } from "../../store/artifacts.ts";
import type { Store } from "../../store/store.ts";

/** The paths of an output's Parquet files. */
export function tablesOf(store: Store, { key, outputs }: Artifact, output: string): string[] {
  const names = Object.keys(outputs[output]?.files ?? {}).filter((name) => name.endsWith(".parquet"));
  return names.map((name) => join(outputFolder(store, key, output), name));
}

/** All rows of a query on `parquetFiles`, so it must be one that gives few. */
export async function select<Row>(paths: string[], query: string, parameters: Parameters = {}): Promise<Row[]> {
  if (paths.length === 0) return [];
  return withDatabase("", async (database) => {
    const rows: Row[] = [];
    for await (const batch of queryRows<Row>(database, query, { ...parameters, files: fileList(paths) })) {
      rows.push(...batch);
    }
    return rows;
  });
}
