// Typed tables in and out of Parquet files, a batch at a time.
import { type DuckDBAppender, DuckDBTypeId } from "@duckdb/node-api";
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

export type ColumnType = "text" | "integer" | "real";

export type Columns = Record<string, ColumnType>;

/** Single rows that are at hand, or batches that arrive. */
export type Rows<Row> = Iterable<Row> | AsyncIterable<readonly Row[]>;

const sqlTypes: Record<ColumnType, string> = { text: "VARCHAR", integer: "BIGINT", real: "DOUBLE" };

function appendValue(appender: DuckDBAppender, type: ColumnType, value: unknown): void {
  if (value === null || value === undefined) appender.appendNull();
  else if (type === "text") appender.appendVarchar(value as string);
  else if (type === "integer") appender.appendBigInt(BigInt(value as number));
  else appender.appendDouble(value as number);
}

export async function createTable(database: Database, name: string, columns: Columns, rows: Rows<object>) {
  const typed = Object.entries(columns);
  const definitions = typed.map(([column, type]) => `${quoteName(column)} ${sqlTypes[type]}`);
  await database.run(`CREATE OR REPLACE TABLE ${quoteName(name)} (${definitions.join(", ")})`);
  const appender = await database.createAppender(name);
  try {
    for await (const batch of Symbol.asyncIterator in rows ? rows : [rows]) {
      for (const row of batch as Iterable<Record<string, unknown>>) {
        for (const [column, type] of typed) appendValue(appender, type, row[column]);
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
  return withDatabase(`${path}.spill`, async (database) => {
    await createTable(database, "content", columns, rows);
    await copyToParquet(database, "FROM content", path);
  });
}

/** Streams columns, given by name or as for `writeTable`, in the order of the files and of their rows. */
export async function* readTable<Row>(
  paths: string | readonly string[],
  columns: readonly string[] | Columns,
): AsyncGenerator<Row[]> {
  if (paths.length === 0) return;
  const names = Array.isArray(columns) ? columns : Object.keys(columns);
  const { database, close } = await openDatabase("");
  try {
    for (const path of [paths].flat()) {
      const query = `SELECT ${names.map(quoteName).join(", ")} FROM ${parquetFiles}`;
      yield* queryRows<Row>(database, query, { files: fileList(path) });
    }
  } finally {
    close();
  }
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
