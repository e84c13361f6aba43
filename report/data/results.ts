import { join } from "node:path";
import {
  type ByMetric,
  type ComparisonSummary,
  type PairedTest,
  type SystemNotRun,
  type SystemScores,
  sentencesFile,
} from "../../evaluation/summary.ts";
import { isKind, type PlanStep } from "../../plan/plan.ts";
import { outputFolder } from "../../store/artifacts.ts";
import { type Lineage, lineageOfSystem, modelsOf, translatorsOf } from "./lineage.ts";
import type { RunRecord } from "./record.ts";
import { redactText } from "./redact.ts";
import { bleuHistograms, type Histogram, type Sentence, sampleSentences, scoredRowsDigest } from "./sentences.ts";

export interface SystemResult extends SystemScores {
  lineage?: Lineage;
}

/** One comparison on one test set. */
export interface Result {
  /** Tells it from the run's other results. */
  title: string;
  comparison: string;
  testSet: ComparisonSummary["testSets"][number];
  rowsDigest: string;
  systems: SystemResult[];
  notRun: SystemNotRun[];
  pairs: PairedTest[];
  notes: string[];
  histograms: Histogram[];
  sentences: Sentence[];
  /** The lines that the comparison's `curve` asks for, each from the smallest training set. */
  bySize?: { name: string; points: { system: string; pairs: number }[] }[];
}

const sample = { translationsInAll: 2400, mostSentences: 100 };

export async function gatherResults(record: RunRecord): Promise<Result[]> {
  const { store, plan, artifacts } = record;
  const comparisons = plan.steps.flatMap((step) => {
    const artifact = artifacts.get(step.name);
    // The first version of the step left neither intervals nor sentences.
    if (!isKind(step, "compare") || !artifact?.outputs.scores?.files[sentencesFile]) return [];
    const sentences = join(outputFolder(store, artifact.key, "scores"), sentencesFile);
    return [{ step, sentences, summary: artifact.summary as ComparisonSummary }];
  });
  const scored = comparisons.reduce((sum, { summary }) => sum + summary.scores.length, 0);
  const most = Math.min(sample.mostSentences, Math.ceil(sample.translationsInAll / scored));

  const results: Result[] = [];
  for (const { step, sentences, summary } of comparisons) {
    for (const testSet of summary.testSets) {
      const onIt = <Item extends { testSet: string }>(items: Item[]) =>
        items.filter((item) => item.testSet === testSet.name);
      const scores = onIt(summary.scores);
      const names = scores.map(({ system }) => system);
      results.push({
        title: comparisons.length > 1 ? `${testSet.name} (${step.label})` : testSet.name,
        comparison: step.name,
        testSet,
        rowsDigest: await scoredRowsDigest(sentences, testSet.name),
        systems: scores.map((score) => ({ ...score, lineage: lineageOfSystem(plan, step, score.system) })),
        notRun: onIt(summary.notRun).map((absent) => ({ ...absent, reason: redactText(store, absent.reason) })),
        pairs: onIt(summary.pairs),
        notes: summary.notes,
        histograms: await bleuHistograms(sentences, testSet.name, names),
        sentences: await sampleSentences(sentences, testSet.name, most),
        bySize: linesBySize(record, step, names),
      });
    }
  }
  return results;
}

function linesBySize({ plan, artifacts }: RunRecord, comparison: PlanStep<"compare">, scored: string[]) {
  const pointOf = (system: string) => {
    const [training] = modelsOf(plan, translatorsOf(plan, comparison, system)[0]!);
    const pairs = artifacts.get(training!.inputs.tokens![0]!.step)?.summary.rows;
    return typeof pairs === "number" && scored.includes(system) ? { system, pairs } : [];
  };
  return Object.entries(comparison.options.curve ?? {}).map(([name, systems]) => ({
    name,
    points: systems.flatMap(pointOf).sort((a, b) => a.pairs - b.pairs),
  }));
}

/** Best first. chrF decides, because it is steadier than BLEU on small test sets and at low scores. */
export const ranked = (systems: SystemResult[]) => systems.toSorted((a, b) => b.chrf - a.chrf);

export function pValues({ pairs }: Result, a: SystemScores, b: SystemScores): ByMetric<number> {
  const names = [a.system, b.system];
  return pairs.find(({ first, second }) => names.includes(first) && names.includes(second))!.p;
}
