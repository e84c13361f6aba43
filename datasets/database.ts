// DuckDB, set up so that results and written bytes depend on the data alone.
import { type DuckDBConnection, DuckDBInstance, type DuckDBValue, listValue } from "@duckdb/node-api";

export type Database = DuckDBConnection;

export type Parameters = Record<string, DuckDBValue>;

const createInstance = (spillFolder: string) =>
  DuckDBInstance.create(":memory:", {
    // One thread keeps rows in order; shards are what runs side by side.
    threads: "1",
    memory_limit: "1GB",
    temp_directory: spillFolder,
    enable_external_file_cache: "false",
    autoinstall_known_extensions: "false",
  });

// Starting an instance takes longer than most queries on one part.
let sharedInstance: Promise<DuckDBInstance> | undefined;

/**
 * Work beyond the memory limit goes to `spillFolder`, which DuckDB makes and removes. "" is for queries that stream or
 * take one part. Those share an instance, so their tables must be temporary.
 */
export async function openDatabase(spillFolder: string): Promise<{ database: Database; close(): void }> {
  if (!spillFolder) sharedInstance ??= createInstance("");
  const instance = await (spillFolder ? createInstance(spillFolder) : sharedInstance!);
  const database = await instance.connect();
  return {
    database,
    close() {
      database.closeSync();
      if (spillFolder) instance.closeSync();
    },
  };
}

export async function withDatabase<Result>(
  spillFolder: string,
  use: (database: Database) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const { database, close } = await openDatabase(spillFolder);
  const interrupt = () => database.interrupt();
  signal?.addEventListener("abort", interrupt);
  try {
    signal?.throwIfAborted();
    return await use(database);
  } finally {
    signal?.removeEventListener("abort", interrupt);
    close();
  }
}

export const quoteName = (name: string) => `"${name.replaceAll('"', '""')}"`;

/** The files bound as `$files`. A folder called "a=b" must not become a column. */
export const parquetFiles = "read_parquet($files, hive_partitioning = false)";

/** DuckDB takes every path as a glob, so its special characters are bracketed. */
export function fileList(paths: string | readonly string[]): DuckDBValue {
  return listValue([paths].flat().map((path) => path.replace(/[*?[]/g, "[$&]")));
}

export async function copyToParquet(database: Database, query: string, path: string, parameters: Parameters = {}) {
  // Trying a dictionary on sentences doubles the time and saves nothing.
  const format = "FORMAT parquet, COMPRESSION snappy, DICTIONARY_SIZE_LIMIT 0";
  await database.run(`COPY (${query}) TO $path (${format})`, { ...parameters, path });
}
