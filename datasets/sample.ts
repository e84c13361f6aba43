import { join } from "node:path";
import type { SampleOptions } from "../plan/steps/select.ts";
import { countRows, pickColumns } from "./corpus.ts";
import { type Database, fileList, parquetFiles, withDatabase } from "./database.ts";
import type { Verdict } from "./divide.ts";
import type { Job } from "./job.ts";
import { loadMarks, Marks } from "./marks.ts";
import { queryRows, selectList } from "./parquet.ts";

// A row's rank follows from the seed and its original text, and not from its place. Copies of a pair rank apart.
const lowestRanked = `
  SELECT part, row FROM (
    SELECT part, row, md5_number_lower(concat(strlen(originalSource), ':', originalSource, originalTarget)) AS content
    FROM (
      SELECT file_index AS part, file_row_number AS row, ${selectList(pickColumns(["originalSource", "originalTarget"]))}
      FROM ${parquetFiles}
    )
  )
  ORDER BY md5_number_lower(concat_ws(':', $seed::BIGINT, content, row_number() OVER (PARTITION BY content ORDER BY part, row)))
  LIMIT $size`;

/** Marks the rows to keep. */
export async function drawSample(job: Job, parts: string[], { size, seed }: SampleOptions, folder: string) {
  const sizes: number[] = [];
  for (const part of parts) sizes.push(await countRows(part));
  const marks = new Marks(sizes);
  const draw = async (database: Database) => {
    const parameters = { files: fileList(parts), size: BigInt(size), seed: BigInt(seed) };
    for await (const batch of queryRows<{ part: number; row: number }>(database, lowestRanked, parameters)) {
      for (const { part, row } of batch) marks.mark(part, row);
    }
  };
  if (parts.length > 0) await withDatabase(join(job.scratch, "spill"), draw, job.signal);
  marks.save(folder);
}

const notSampled = { reason: "not-sampled" };

export async function sampleVerdicts(path: string, marked: string, part: number): Promise<Verdict[]> {
  const isChosen = loadMarks(marked, part);
  return Array.from({ length: await countRows(path) }, (_, row) => (isChosen(row) ? "corpus" : notSampled));
}
