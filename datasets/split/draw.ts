// What the ways of choosing dev and test rows have in common.

import { UserError } from "../../plan/errors.ts";
import { suggest } from "../../plan/options.ts";
import { collect } from "../collect.ts";
import { pickColumns, type Row, textColumns } from "../corpus.ts";
import { type Database, fileList, parquetFiles, withDatabase } from "../database.ts";
import { type Columns, createTable, queryRows, selectList } from "../parquet.ts";

export const splitColumns = [...textColumns, "corpus", "document", "speaker"] as const;

export type SplitRow = Pick<Row, (typeof splitColumns)[number]>;

/** A row of the corpus, and where it is. */
export type PlacedRow = SplitRow & { position: number; part: number; row: number };

export type Sides<Value> = Record<"dev" | "test", Value>;

export const hasBothSides = (row: SplitRow) => row.source.trim() !== "" && row.target.trim() !== "";

/** The rows, in order, that equal one of `wanted` in all its columns. */
export function fetchRows(parts: readonly string[], columns: Columns, wanted: readonly object[]): Promise<PlacedRow[]> {
  const query = `
    FROM (
      SELECT row_number() OVER () - 1 AS position, file_index AS part, file_row_number AS row,
        ${selectList(pickColumns(splitColumns))}
      FROM ${parquetFiles}
    ) SEMI JOIN wanted USING (${Object.keys(columns).join(", ")})`;
  return withDatabase("", async (database) => {
    await createTable(database, "wanted", columns, wanted);
    return (await queryParts<PlacedRow>(database, query, parts)).sort((a, b) => a.position - b.position);
  });
}

export function queryParts<Result>(database: Database, query: string, parts: readonly string[]): Promise<Result[]> {
  return collect(queryRows<Result>(database, query, { files: fileList(parts) }));
}

export async function checkCorpusNames(parts: readonly string[], from: readonly string[]): Promise<void> {
  const query = `SELECT DISTINCT corpus FROM ${parquetFiles} WHERE corpus IS NOT NULL ORDER BY corpus`;
  const found = await withDatabase("", (database) => queryParts<{ corpus: string }>(database, query, parts));
  const names = found.map(({ corpus }) => corpus);
  const unknown = from.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  const remedy = names.length > 0 ? suggest(unknown, names) : "Rows get such a name from opus() and concat().";
  throw new UserError(`no row came in a corpus called "${unknown}". ${remedy}`);
}
