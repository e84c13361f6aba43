// The counts of `contrast` and `terminology`, with their commonest terms.
import { parquetFiles } from "../../datasets/database.ts";
import { groupBy } from "../../datasets/group-by.ts";
import { isTermKind, type TermKind, type TermSummary } from "../../evaluation/terms/summary.ts";
import { shorten } from "../format.ts";
import type { RunRecord } from "./record.ts";
import { redactText } from "./redact.ts";
import { select, tablesOf } from "./tables.ts";

export interface TermRow {
  term: string;
  counterpart: string;
  cases: number;
  trainingPairs?: number;
  /** How often each system wrote the variety's term, or the right one. */
  hits: { system: string; count: number }[];
}

export interface TermResult extends Omit<TermSummary, "text"> {
  step: string;
  label: string;
  kind: TermKind;
  commonest: TermRow[];
}

const termsListed = 200;
const longestTerm = 80;
const hitColumns: Record<TermKind, string> = { contrast: "variety", terminology: "right" };

export async function gatherTerms({ store, plan, artifacts }: RunRecord): Promise<TermResult[]> {
  const results: TermResult[] = [];
  for (const { name, label, kind } of plan.steps) {
    const artifact = artifacts.get(name);
    if (!isTermKind(kind) || !artifact) continue;
    const { text: _, ...summary } = artifact.summary as TermSummary;
    results.push({
      ...summary,
      step: name,
      label,
      kind,
      notRun: summary.notRun.map((absent) => ({ ...absent, reason: redactText(store, absent.reason) })),
      commonest: await commonestTerms(tablesOf(store, artifact, "terms"), hitColumns[kind]),
    });
  }
  return results;
}

async function commonestTerms(tables: string[], hits: string): Promise<TermRow[]> {
  const rows = await select<Omit<TermRow, "hits"> & TermRow["hits"][number]>(
    tables,
    `SELECT COLUMNS('^(term|counterpart|cases|trainingPairs|system)$'), avg("${hits}") AS count
     FROM ${parquetFiles} GROUP BY ALL`,
  );
  return [...groupBy(rows, ({ term, counterpart }) => `${term}\t${counterpart}`)]
    .sort(([a, [first]], [b, [second]]) => second!.cases - first!.cases || (a < b ? -1 : 1))
    .slice(0, termsListed)
    .map(([, own]) => ({
      term: shorten(own[0]!.term, longestTerm),
      counterpart: shorten(own[0]!.counterpart, longestTerm),
      cases: own[0]!.cases,
      trainingPairs: own[0]!.trainingPairs,
      hits: own.map(({ system, count }) => ({ system, count })),
    }));
}
