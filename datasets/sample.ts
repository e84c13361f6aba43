import { join } from "node:path";
import type { SampleOptions } from "../plan/steps/select.ts";
import { countRows, listParts } from "./corpus.ts";
import { fileList, parquetFiles, withDatabase } from "./database.ts";
import { divideCorpus } from "./divide.ts";
import type { Job } from "./job.ts";
import { queryRows } from "./parquet.ts";

// A row's rank follows from the seed and its original text, and not from its place. Copies of a pair rank apart.
const lowestRanked = `
  SELECT position FROM (
    SELECT row_number() OVER () - 1 AS position,
      md5_number_lower(concat(strlen(originalSource), ':', originalSource, originalTarget)) AS content
    FROM ${parquetFiles}
  )
  ORDER BY md5_number_lower(concat_ws(':', $seed::BIGINT, content, row_number() OVER (PARTITION BY content ORDER BY position)))
  LIMIT $size`;

/** Keeps `size` rows in their order, and returns the divided parts' folders. */
export async function sampleCorpus(job: Job, corpus: string, { size, seed }: SampleOptions): Promise<string[]> {
  const chosen = new Uint8Array(await countRows(corpus));
  if (size >= chosen.length) chosen.fill(1);
  else {
    const parameters = { files: fileList(listParts(corpus)), size: BigInt(size), seed: BigInt(seed) };
    await withDatabase(
      join(job.scratch, "spill"),
      async (database) => {
        for await (const batch of queryRows<{ position: number }>(database, lowestRanked, parameters)) {
          for (const { position } of batch) chosen[position] = 1;
        }
      },
      job.signal,
    );
  }
  return divideCorpus(job, corpus, async ({ path, first }) => {
    const flags = chosen.subarray(first, first + (await countRows(path)));
    return Array.from(flags, (isChosen) => (isChosen ? "corpus" : "not-sampled"));
  });
}
