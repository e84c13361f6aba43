// Reads one part quickly. A native call for each value would cost more than all else, so a batch's column crosses from
// DuckDB as one buffer and a list of lengths.
import type { DuckDBBlobValue, DuckDBListValue } from "@duckdb/node-api";
import { type Database, fileList, parquetFiles, quoteName, withDatabase } from "./database.ts";
import type { Columns, ColumnType } from "./parquet.ts";

const batchRows = 1024;

/** The file's bytes are held in memory, but rows are made a batch at a time. Nulls are left out of them. */
export async function* readColumns<Row>(path: string, columns: Columns): AsyncGenerator<Row[]> {
  const files = fileList(path);
  const typed = Object.entries(columns);
  const needed = new Set(typed.flatMap(([name, type]) => (typeof type === "object" ? [name, type.sameAs] : [name])));
  const { stored, batches } = await withDatabase("", async (database) => {
    const filled = await filledColumns(database, path);
    const stored = [...needed].filter((name) => filled.has(name));
    const packed = stored
      .map((name) => `${quoteName(name)}::VARCHAR`)
      .map((text) => `, encode(string_agg(${text}, '')), list(coalesce(strlen(${text}), -1)::INTEGER)`);
    const query = `
      SELECT (file_row_number // ${batchRows})::INTEGER AS batch, count(*)::INTEGER ${packed.join("")}
      FROM ${parquetFiles} GROUP BY batch`;
    const batches = await (await database.run(query, { files })).getRows();
    return { stored, batches: batches.sort(([a], [b]) => (a as number) - (b as number)) };
  });

  for (const [, count, ...packed] of batches) {
    const values = new Map(
      stored.map((name, index) => [
        name,
        unpack(packed[2 * index] as DuckDBBlobValue | null, packed[2 * index + 1] as DuckDBListValue),
      ]),
    );
    const rows: Record<string, unknown>[] = [];
    for (let row = 0; row < (count as number); row++) rows.push({});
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

// Each text is decoded alone: a slice of one long string would keep all of it alive.
function unpack(blob: DuckDBBlobValue | null, lengths: DuckDBListValue): Texts {
  const bytes = blob ? Buffer.from(blob.bytes.buffer, blob.bytes.byteOffset, blob.bytes.length) : Buffer.alloc(0);
  let end = 0;
  return (lengths.items as number[]).map((length) => {
    if (length < 0) return undefined;
    end += length;
    return bytes.toString(undefined, end - length, end);
  });
}

function fill(rows: Record<string, unknown>[], name: string, type: ColumnType, texts?: Texts, fallbacks?: Texts) {
  if (!texts && !fallbacks) return;
  for (let row = 0; row < rows.length; row++) {
    const text = texts?.[row] ?? fallbacks?.[row];
    if (text !== undefined) rows[row]![name] = type === "integer" || type === "real" ? Number(text) : text;
  }
}
