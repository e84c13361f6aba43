// What became of each corpus's rows. Dropped rows are only counted: a filter may have dropped them for being private.
import { addCounts, type Counts } from "../../datasets/counts.ts";
import { parquetFiles } from "../../datasets/database.ts";
import type { PlanStep } from "../../plan/plan.ts";
import type { Artifact } from "../../store/artifacts.ts";
import { digestOf } from "../../store/digest.ts";
import type { RunRecord } from "./record.ts";
import { select, tablesOf } from "./tables.ts";

export interface CorpusShare {
  corpus: string;
  kept: number;
  reasons: Counts;
}

export interface Stage {
  step: string;
  label: string;
  /** The step that it took its rows from. */
  after?: string;
  /** Steps that did the same to the same number of rows, as when one corpus is spelt in two ways. */
  twins: string[];
  /** The rows that go on; of a split, those for training. */
  kept: number;
  heldOut: Counts;
  reasons: Counts;
  byCorpus: CorpusShare[];
}

/** A source, and then the finished steps that took rows out of it. */
export type Funnel = Stage[];

interface Tally {
  rows?: number;
  train?: number;
  dev?: number;
  test?: number;
  byCorpus?: Record<string, number | { after: number }>;
}

export async function gatherFunnels(record: RunRecord): Promise<Funnel[]> {
  const funnels: Funnel[] = [];
  const places = new Map<string, { funnel: Funnel; lastStage: string }>();
  const byEffect = new Map<string, Stage>();
  for (const step of record.plan.steps) {
    const artifact = record.artifacts.get(step.name);
    if (!artifact || !(artifact.outputs.corpus || artifact.outputs.dropped)) continue;
    const place = places.get(step.inputs.corpus?.[0]?.step ?? "");
    const stage = await stageOf(record, step, artifact, place?.lastStage);
    const dropsNothing =
      !artifact.outputs.dropped || (artifact.outputs.tokens && Object.keys(stage.reasons).length === 0);
    if (place && dropsNothing) {
      places.set(step.name, place);
      continue;
    }
    const funnel = place?.funnel ?? [];
    if (!place) funnels.push(funnel);
    const effect = digestOf([step.kind, step.options, { ...stage, step: undefined, label: undefined }]);
    const twin = place && byEffect.get(effect);
    if (twin) twin.twins.push(step.label);
    else {
      funnel.push(stage);
      byEffect.set(effect, stage);
    }
    places.set(step.name, { funnel, lastStage: (twin ?? stage).step });
  }
  return funnels.filter(([source]) => source!.kept > 0).map((funnel) => branchByBranch(funnel));
}

function branchByBranch(funnel: Funnel, after?: string): Funnel {
  return funnel
    .filter((stage) => stage.after === after)
    .flatMap((stage) => [stage, ...branchByBranch(funnel, stage.step)]);
}

async function stageOf({ store }: RunRecord, step: PlanStep, artifact: Artifact, after?: string): Promise<Stage> {
  const { rows, train, dev = 0, test = 0, byCorpus } = artifact.summary as Tally;
  const drops = await select<{ corpus?: string; reason: string; size: number }>(
    tablesOf(store, artifact, "dropped"),
    `SELECT ${byCorpus ? "corpus," : ""} reason, count(*) AS size FROM ${parquetFiles}
     GROUP BY ALL ORDER BY size DESC, reason`,
  );
  const reasonsOf = (chosen: typeof drops) => addCounts(chosen.map(({ reason, size }) => ({ [reason]: size })));
  return {
    step: step.name,
    label: step.label,
    after,
    twins: [],
    kept: rows ?? train ?? 0,
    heldOut: { ...(dev > 0 && { dev }), ...(test > 0 && { test }) },
    reasons: reasonsOf(drops),
    byCorpus: Object.entries(byCorpus ?? {}).map(([corpus, count]) => ({
      corpus,
      kept: typeof count === "number" ? count : count.after,
      reasons: reasonsOf(drops.filter((drop) => drop.corpus === corpus)),
    })),
  };
}
