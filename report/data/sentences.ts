// Sentences stay in DuckDB, but for a bounded sample.
import { parquetFiles } from "../../datasets/database.ts";
import type { SentenceRow } from "../../evaluation/summary.ts";
import { shorten } from "../format.ts";
import { select } from "./tables.ts";

export interface Sentence extends Pick<SentenceRow, "row" | "source" | "reference"> {
  translations: Pick<SentenceRow, "system" | "translation" | "bleu">[];
}

export interface Histogram {
  system: string;
  /** Sentences in each tenth of BLEU's range. */
  counts: number[];
}

const bands = 10;
const longestSentence = 600;

const ofTestSet = `FROM ${parquetFiles} WHERE testSet = $testSet`;
const unseen = `SELECT "row" ${ofTestSet} GROUP BY "row" HAVING max(seen) = 0`;

/** At even distances through the rows that the headline was scored on. */
export async function sampleSentences(path: string, testSet: string, most: number): Promise<Sentence[]> {
  const chosen = `
    SELECT "row" FROM (SELECT "row", row_number() OVER (ORDER BY "row") - 1 AS place, count(*) OVER () AS total FROM (${unseen}))
    WHERE place * $most % total < $most`;
  const query = `${ofTestSet} AND member = 0 AND "row" IN (${chosen}) ORDER BY "row"`;
  const sentences = new Map<number, Sentence>();
  const cut = (text: string) => shorten(text, longestSentence);
  for (const { row, source, reference, system, translation, bleu } of await select<SentenceRow>([path], query, {
    testSet,
    most,
  })) {
    if (!sentences.has(row))
      sentences.set(row, { row, source: cut(source), reference: cut(reference), translations: [] });
    sentences.get(row)!.translations.push({ system, translation: cut(translation), bleu });
  }
  return [...sentences.values()];
}

export async function bleuHistograms(path: string, testSet: string, systems: string[]): Promise<Histogram[]> {
  const found = await select<{ system: string; band: number; size: number }>(
    [path],
    `SELECT system, least(floor(bleu * ${bands} / 100), ${bands - 1}) AS band, count(*) AS size
     ${ofTestSet} AND member = 0 AND "row" IN (${unseen}) GROUP BY ALL`,
    { testSet },
  );
  return systems.map((system) => {
    const counts = new Array<number>(bands).fill(0);
    for (const { band, size } of found.filter((count) => count.system === system)) counts[band] = size;
    return { system, counts };
  });
}

/** Equal for test sets with the same sources and references among the rows that the headline was scored on. */
export async function scoredRowsDigest(path: string, testSet: string): Promise<string> {
  const rows = `SELECT DISTINCT "row", source, reference ${ofTestSet} AND "row" IN (${unseen})`;
  const query = `SELECT sum(hash(source, reference))::VARCHAR AS digest FROM (${rows})`;
  return (await select<{ digest: string }>([path], query, { testSet }))[0]!.digest;
}
