// Typed tables in and out of Parquet files, a batch at a time.

import { type DuckDBAppender, DuckDBTypeId } from "@duckdb/node-api";
import { collect } from "./collect.ts";
import {
  copyToParquet,
  type Database,
  fileList,
  openDatabase,
  type Parameters,
  parquetFiles,
  quoteName,
  withDatabase,
} from "./database.ts";

/** `sameAs` is text that is stored only where it differs from that other column, and as null elsewhere. */
export type ColumnType = "text" | "integer" | "real" | { sameAs: string };

export type Columns = Record<string, ColumnType>;

/** Single rows that are at hand, or batches that arrive. */
export type Rows<Row> = Iterable<Row> | AsyncIterable<readonly Row[]>;

type Values = Record<string, unknown>;

const sqlType = (type: ColumnType) => (type === "integer" ? "BIGINT" : type === "real" ? "DOUBLE" : "VARCHAR");

function storedValue(row: Values, column: string, type: ColumnType): unknown {
  return typeof type === "object" && row[column] === row[type.sameAs] ? undefined : (row[column] ?? undefined);
}

function appendValue(appender: DuckDBAppender, type: ColumnType, value: unknown): void {
  if (value === undefined) appender.appendNull();
  else if (type === "integer") appender.appendBigInt(BigInt(value as number));
  else if (type === "real") appender.appendDouble(value as number);
  else appender.appendVarchar(value as string);
}

/** The table lasts as long as the connection. */
export async function createTable(database: Database, name: string, columns: Columns, rows: Rows<object>) {
  const typed = Object.entries(columns).map(([column, type]) => ({ column, type }));
  const definitions = typed.map(({ column, type }) => `${quoteName(column)} ${sqlType(type)}`);
  await database.run(`CREATE OR REPLACE TEMPORARY TABLE ${quoteName(name)} (${definitions.join(", ")})`);
  const appender = await database.createAppender(name, "main", "temp");
  try {
    for await (const batch of Symbol.asyncIterator in rows ? rows : [rows]) {
      for (const row of batch as Iterable<Values>) {
        for (const { column, type } of typed) appendValue(appender, type, storedValue(row, column, type));
        appender.endRow();
      }
    }
  } catch (error) {
    // Closing on a half-written row would throw, and hide the cause.
    appender.clear();
    throw error;
  } finally {
    appender.closeSync();
  }
}

/** The same rows always give the same bytes. A missing value is written as null, and is missing when read. */
export function writeTable(path: string, columns: Columns, rows: Rows<object>): Promise<void> {
  const atHand = Array.isArray(rows) ? (rows as Values[]) : undefined;
  // Each value costs a native call, so columns without any are left to the query.
  const filled = Object.entries(columns).filter(
    ([column, type], index) =>
      index === 0 || !atHand || atHand.some((row) => storedValue(row, column, type) !== undefined),
  );
  const selected = Object.entries(columns).map(([column, type]) =>
    filled.some(([name]) => name === column) ? quoteName(column) : `NULL::${sqlType(type)} AS ${quoteName(column)}`,
  );
  return withDatabase(atHand ? "" : `${path}.spill`, async (database) => {
    await createTable(database, "content", Object.fromEntries(filled), rows);
    await copyToParquet(database, `SELECT ${selected.join(", ")} FROM content`, path);
  });
}

/** The SQL for a column's whole values. */
export function wholeValue(column: string, type?: ColumnType): string {
  return typeof type === "object" ? `coalesce(${quoteName(column)}, ${quoteName(type.sameAs)})` : quoteName(column);
}

export function selectList(columns: readonly string[] | Columns): string {
  const typed: [string, ColumnType?][] = Array.isArray(columns)
    ? columns.map((name) => [name])
    : Object.entries(columns);
  return typed.map(([column, type]) => `${wholeValue(column, type)} AS ${quoteName(column)}`).join(", ");
}

/** Streams columns, given by name or as for `writeTable`, in the order of the files and of their rows. */
export async function* readTable<Row>(
  paths: string | readonly string[],
  columns: readonly string[] | Columns,
): AsyncGenerator<Row[]> {
  if (paths.length === 0) return;
  const { database, close } = await openDatabase("");
  try {
    for (const path of [paths].flat()) {
      const query = `SELECT ${selectList(columns)} FROM ${parquetFiles}`;
      yield* queryRows<Row>(database, query, { files: fileList(path) });
    }
  } finally {
    close();
  }
}

/** For tables that fit in memory. */
export function readWholeTable<Row>(
  paths: string | readonly string[],
  columns: readonly string[] | Columns,
): Promise<Row[]> {
  return collect(readTable<Row>(paths, columns));
}

/** Streams a query's rows as objects. Nothing else can run on `database` meanwhile. */
export async function* queryRows<Row>(database: Database, query: string, parameters: Parameters = {}) {
  const shape = await database.run(`FROM (${query}) LIMIT 0`, parameters);
  const names = shape.columnNames();
  // The client drops a leading U+FEFF, so each text travels behind a space.
  const selected = names.map((name, column) =>
    shape.columnTypeId(column) === DuckDBTypeId.VARCHAR ? `' ' || ${quoteName(name)}` : quoteName(name),
  );
  const result = await database.stream(`SELECT ${selected.join(", ")} FROM (${query})`, parameters);
  try {
    for await (const chunk of result) {
      const rows = Array.from({ length: chunk.rowCount }, (): Record<string, unknown> => ({}));
      names.forEach((name, column) => {
        chunk.visitColumnValues(column, (value, row) => {
          if (value !== null) rows[row]![name] = typeof value === "string" ? value.slice(1) : Number(value);
        });
      });
      yield rows as Row[];
    }
  } finally {
    result.closeSync();
  }
}

export async function countTableRows(paths: string | readonly string[]): Promise<number> {
  if (paths.length === 0) return 0;
  return withDatabase("", async (database) => {
    const result = await database.runAndReadAll(`SELECT count(*) FROM ${parquetFiles}`, { files: fileList(paths) });
    return Number(result.value(0, 0));
  });
}
