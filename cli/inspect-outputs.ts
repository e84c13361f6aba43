// What a step's outputs hold. Any table can be shown, so a new kind of step needs nothing here.
import { statSync } from "node:fs";
import { join } from "node:path";
import { collect } from "../datasets/collect.ts";
import type { DroppedRow } from "../datasets/corpus.ts";
import type { Counts } from "../datasets/counts.ts";
import { type Database, fileList, type Parameters, parquetFiles, quoteName } from "../datasets/database.ts";
import { queryRows } from "../datasets/parquet.ts";

export type Sample = Record<string, string | number | null>;

export interface OutputReport {
  name: string;
  folder: string;
  files: string[];
  bytes: number;
  /** The rest is for tables only. */
  rows?: number;
  samples?: Sample[];
  corpora?: Counts;
  speakers?: Counts;
  reasons?: { reason: string; rows: number; samples: DroppedRow[] }[];
}

const samplesShown = 3;

export const tablesIn = (folder: string, files: string[]) =>
  files.filter((file) => file.endsWith(".parquet")).map((file) => join(folder, file));

export async function* droppedFor(database: Database, tables: string[], reason: string, limit?: number) {
  const query = `FROM ${parquetFiles} WHERE reason = $reason${limit ? ` LIMIT ${limit}` : ""}`;
  for await (const rows of queryRows<DroppedRow>(database, query, { files: fileList(tables), reason })) {
    // An original is stored only where it differs from the working text.
    yield rows.map((row) => ({
      ...row,
      originalSource: row.originalSource ?? row.source,
      originalTarget: row.originalTarget ?? row.target,
    }));
  }
}

export async function reportOutput(
  database: Database,
  name: string,
  folder: string,
  files: string[],
): Promise<OutputReport> {
  const bytes = files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
  const report: OutputReport = { name, folder, files, bytes };
  const tables = tablesIn(folder, files);
  if (tables.length === 0) return files.length === 0 ? { ...report, rows: 0 } : report;

  const parameters: Parameters = { files: fileList(tables) };
  const select = <Row>(query: string) => collect(queryRows<Row>(database, query, parameters));
  const samples = await select<Sample>(`FROM ${parquetFiles} LIMIT ${samplesShown}`);
  const countBy = async (column: string): Promise<Counts | undefined> => {
    if (!(column in (samples[0] ?? {}))) return undefined;
    const counts = await select<{ label: string; size: number }>(
      `SELECT ${quoteName(column)} AS label, count(*) AS size FROM ${parquetFiles}
       WHERE label IS NOT NULL GROUP BY label ORDER BY size DESC, label`,
    );
    return counts.length > 0 ? Object.fromEntries(counts.map(({ label, size }) => [label, size])) : undefined;
  };
  const [total] = await select<{ size: number }>(`SELECT count(*) AS size FROM ${parquetFiles}`);
  Object.assign(report, { rows: total!.size, corpora: await countBy("corpus"), speakers: await countBy("speaker") });

  const reasons = await countBy("reason");
  if (!reasons) return { ...report, samples };
  report.reasons = [];
  for (const [reason, rows] of Object.entries(reasons)) {
    report.reasons.push({ reason, rows, samples: await collect(droppedFor(database, tables, reason, samplesShown)) });
  }
  return report;
}
