// Each part is judged alone; duplicates are then found among the fingerprints of all, on disk if need be.
import { join } from "node:path";
import type { FilterOptions } from "../plan/steps/filter.ts";
import { countRows, listParts, readRows } from "./corpus.ts";
import { fileList, parquetFiles, withDatabase } from "./database.ts";
import { divideCorpus, type Reason, type Verdict } from "./divide.ts";
import { brokenRule } from "./filter-rules.ts";
import { pairFingerprint } from "./fingerprint.ts";
import type { Job } from "./job.ts";
import { queryRows, writeTable } from "./parquet.ts";

const judgementsIn = (folder: string) => join(folder, "judgements.parquet");

/** Saves, for each row, the rule that it breaks or else its fingerprint. */
export function judgePart(part: string, options: FilterOptions, folder: string): Promise<void> {
  async function* judgements() {
    for await (const batch of readRows(part, ["source", "target"])) {
      yield batch.map(({ source, target }) => {
        const reason = brokenRule(source, target, options);
        if (reason || !options.duplicates) return { reason };
        return { fingerprint: pairFingerprint(source.trim(), target.trim()) };
      });
    }
  }
  return writeTable(judgementsIn(folder), { reason: "text", fingerprint: "integer" }, judgements());
}

// Sorted, so that one part's range is read without a scan of the rest.
const findDrops = `
  CREATE TABLE drops AS
  WITH judged AS NOT MATERIALIZED (SELECT row_number() OVER () - 1 AS position, * FROM ${parquetFiles}),
  repeated AS (SELECT fingerprint, min(position) AS earliest FROM judged GROUP BY fingerprint HAVING count(*) > 1)
  SELECT position, coalesce(reason, 'duplicate') AS reason FROM judged LEFT JOIN repeated USING (fingerprint)
  WHERE reason IS NOT NULL OR position > earliest ORDER BY position`;

/** `judged` has the folder that `judgePart` filled for each part. Returns the divided parts' folders. */
export async function applyJudgements(job: Job, corpus: string, judged: readonly string[]): Promise<string[]> {
  if (listParts(corpus).length === 0) return [];
  return withDatabase(
    join(job.scratch, "spill"),
    async (database) => {
      await database.run(findDrops, { files: fileList(judged.map(judgementsIn)) });
      return divideCorpus(job, corpus, async ({ path, first }) => {
        const verdicts = new Array<Verdict>(await countRows(path)).fill("corpus");
        const query = "FROM drops WHERE position >= $first AND position < $end";
        const range = { first, end: first + verdicts.length };
        for await (const drops of queryRows<{ position: number; reason: Reason }>(database, query, range)) {
          for (const { position, reason } of drops) verdicts[position - first] = reason;
        }
        return verdicts;
      });
    },
    job.signal,
  );
}
