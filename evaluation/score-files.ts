// Writes a comparison's `scores` output.
import { join } from "node:path";
import { type Columns, writeTable } from "../datasets/parquet.ts";
import {
  metricKeys,
  type SentenceRow,
  type SystemScores,
  scoresFile,
  sentenceColumns,
  sentencesFile,
} from "./summary.ts";

type Column = [name: string, type: Columns[string], value: (scores: SystemScores) => unknown];

const scoreColumns: Column[] = [
  ["system", "text", ({ system }) => system],
  ["testSet", "text", ({ testSet }) => testSet],
  ["rows", "integer", ({ rows }) => rows],
  ["seenRows", "integer", ({ seenRows }) => seenRows],
  ["fullRows", "integer", ({ full }) => full.rows],
  ["members", "integer", ({ seeds }) => seeds?.scores.length ?? 1],
  ...metricKeys.flatMap((key): Column[] => [
    [key, "real", (scores) => scores[key]],
    [`${key}Low`, "real", ({ intervals }) => intervals[key][0]],
    [`${key}High`, "real", ({ intervals }) => intervals[key][1]],
    [`${key}Spread`, "real", ({ seeds }) => seeds?.spread[key]],
    [`${key}Full`, "real", ({ full }) => full[key]],
    [`${key}Signature`, "text", ({ signatures }) => signatures[key]],
  ]),
];

export async function writeScoreFiles(folder: string, scores: SystemScores[], sentences: SentenceRow[]): Promise<void> {
  await writeTable(
    join(folder, scoresFile),
    Object.fromEntries(scoreColumns.map(([name, type]) => [name, type])),
    scores.map((own) => Object.fromEntries(scoreColumns.map(([name, , value]) => [name, value(own)]))),
  );
  await writeTable(join(folder, sentencesFile), sentenceColumns, sentences);
}
