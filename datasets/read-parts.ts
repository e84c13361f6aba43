// Reads parts quickly. A native call for each value would cost more than all else, so a batch's column crosses from
// DuckDB as one buffer and a list of lengths.
import { isAscii } from "node:buffer";
import type { DuckDBBlobVector, DuckDBDataChunk, DuckDBListVector } from "@duckdb/node-api";
import { Units } from "../text/units.ts";
import { type Database, fileList, parquetFiles, quoteName, withDatabase } from "./database.ts";
import type { Columns, ColumnType } from "./parquet.ts";

const batchRows = 1024;

/** One part's bytes are held in memory, but rows are made a batch at a time. Nulls are left out of them. */
export async function* readParts<Row>(paths: readonly string[], columns: Columns): AsyncGenerator<Row[]> {
  for (const path of paths) yield* readPart<Row>(path, columns);
}

async function* readPart<Row>(path: string, columns: Columns): AsyncGenerator<Row[]> {
  const files = fileList(path);
  const typed = Object.entries(columns);
  const needed = new Set(typed.flatMap(([name, type]) => (typeof type === "object" ? [name, type.sameAs] : [name])));
  const { stored, chunks } = await withDatabase("", async (database) => {
    const filled = await filledColumns(database, path);
    const stored = [...needed].filter((name) => filled.has(name));
    const packed = stored
      .map((name) => `${quoteName(name)}::VARCHAR`)
      .map((text) => `, encode(string_agg(${text}, '')), list(coalesce(strlen(${text}), -1)::INTEGER)`);
    const query = `
      SELECT (file_row_number // ${batchRows})::INTEGER AS batch, count(*)::INTEGER ${packed.join("")}
      FROM ${parquetFiles} GROUP BY batch`;
    return { stored, chunks: await (await database.run(query, { files })).fetchAllChunks() };
  });
  const batches = chunks.flatMap((chunk) =>
    chunk.getColumnValues(0).map((number, index) => ({ number: number as number, chunk, index })),
  );

  for (const { chunk, index } of batches.sort((a, b) => a.number - b.number)) {
    const values = new Map(stored.map((name, column) => [name, unpack(chunk, 2 + 2 * column, index)]));
    const rows: Record<string, unknown>[] = [];
    for (let left = chunk.getColumnVector(1).getItem(index) as number; left > 0; left--) rows.push({});
    for (const [name, type] of typed) {
      fill(rows, name, type, values.get(name), typeof type === "object" ? values.get(type.sameAs) : undefined);
    }
    yield rows as Row[];
  }
}

/** The columns that are not all null, by the file's own statistics. */
async function filledColumns(database: Database, path: string): Promise<Set<string>> {
  const query =
    "SELECT path_in_schema FROM parquet_metadata($files) WHERE stats_null_count IS DISTINCT FROM num_values";
  const rows = await (await database.run(query, { files: fileList(path) })).getRows();
  return new Set(rows.map(([name]) => name as string));
}

type Texts = (string | undefined)[];

const decoded = new Units();

// Each text is decoded alone: a slice of one long string would keep all of it alive.
function unpack(chunk: DuckDBDataChunk, column: number, index: number): Texts {
  const packed = (chunk.getColumnVector(column) as DuckDBBlobVector).getItemBytes(index) ?? new Uint8Array();
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  const lengths = (chunk.getColumnVector(column + 1) as DuckDBListVector).getItemVector(index)!;
  const isPlain = isAscii(bytes);
  const texts: Texts = [];
  for (let row = 0, start = 0; row < lengths.itemCount; row++) {
    const end = start + (lengths.getItem(row) as number);
    if (end < start) texts.push(undefined);
    else {
      texts.push(isPlain ? bytes.toString("latin1", start, end) : decoded.setUtf8(bytes, start, end).toString());
      start = end;
    }
  }
  return texts;
}

function fill(rows: Record<string, unknown>[], name: string, type: ColumnType, texts?: Texts, fallbacks?: Texts) {
  if (!texts && !fallbacks) return;
  for (let row = 0; row < rows.length; row++) {
    const text = texts?.[row] ?? fallbacks?.[row];
    if (text !== undefined) rows[row]![name] = type === "integer" || type === "real" ? Number(text) : text;
  }
}
