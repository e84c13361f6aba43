// The `sentences` and `terms` outputs of `contrast` and `terminology`.
import { join } from "node:path";
import { partName } from "../../datasets/corpus.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { type Columns, writeTable } from "../../datasets/parquet.ts";
import type { Trial } from "../trial.ts";

/** One term in one test row. Of a variety's, `term` is the variety's word and `counterpart` the standard one. */
export interface Case {
  row: number;
  term: string;
  counterpart: string;
  /** Of `terminology` with `seenIn`: the training pairs that have the term on both sides. */
  trainingPairs?: number;
}

export interface Judgement<Found extends Case> {
  /** Each is a column of the `terms` table. */
  outcomes: readonly string[];
  /** More columns of the `sentences` table. */
  details?: Columns;
  judge(found: Found, translation: string, system: string, member: number): { outcome: string };
}

const hasTrainingPairs = ({ trainingPairs }: Case) => trainingPairs !== undefined;

export async function writeTermTables<Found extends Case>(
  output: (name: string) => string,
  { rows, outputs }: Trial["testSets"][number],
  cases: Found[],
  { outcomes, details, judge }: Judgement<Found>,
): Promise<void> {
  const sentences = outputs.flatMap(({ name: system, translations, seen }) =>
    translations.flatMap((own, member) =>
      cases.map((found) => ({
        ...found,
        source: rows[found.row]!.originalSource,
        reference: rows[found.row]!.originalTarget,
        system,
        member,
        translation: own[found.row]!,
        seen: Number(seen[found.row]),
        ...judge(found, own[found.row]!, system, member),
      })),
    ),
  );
  const scored = sentences.filter(({ row }) => !outputs.some(({ seen }) => seen[row]));
  const groups = groupBy(scored, (own) => JSON.stringify([own.term, own.counterpart, own.system, own.member]));
  const terms = [...groups.values()].map((group) => ({
    ...group[0]!,
    cases: group.length,
    ...Object.fromEntries(outcomes.map((name) => [name, group.filter(({ outcome }) => outcome === name).length])),
  }));

  const shared: Columns = {
    term: "text",
    counterpart: "text",
    ...(cases.some(hasTrainingPairs) && { trainingPairs: "integer" }),
    system: "text",
    member: "integer",
  };
  const texts: Columns = { source: "text", reference: "text", translation: "text", outcome: "text" };
  const counts = Object.fromEntries(["cases", ...outcomes].map((name) => [name, "integer" as const]));
  const sentenceColumns: Columns = { row: "integer", ...shared, ...texts, seen: "integer", ...details };
  await writeTable(join(output("sentences"), partName(0)), sentenceColumns, sentences);
  await writeTable(join(output("terms"), partName(0)), { ...shared, ...counts }, terms);
}
