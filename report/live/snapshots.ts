// What the live pages know of the store. It is read again only where a run's log has grown.
import type { ComparisonSummary, SystemScores } from "../../evaluation/summary.ts";
import { findArtifact } from "../../store/artifacts.ts";
import type { RunState } from "../../store/run-state.ts";
import { listRuns, type Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { gatherRun, type RunData } from "../data/gather.ts";
import { type RunRecord, readRecord } from "../data/record.ts";
import { ranked } from "../data/results.ts";
import { type Glance, watchRun } from "../data/watch.ts";
import type { Page } from "../page/document.ts";
import { reportPage } from "../page/page.ts";

export interface Outline extends Glance {
  run: Run;
  best?: SystemScores;
}

export interface Snapshot {
  record: RunRecord;
  data: RunData;
  page: Page;
}

const snapshotsKept = 6;
/** While a run goes on, its report waits this many times the processor time that it last took. */
const restFactor = 20;
const longestRestMs = 30_000;

export class Snapshots {
  private readonly store: Store;
  private readonly watched = new Map<string, { submitted: string; look(): Glance; last?: Outline }>();
  /** The longest unused first. */
  private readonly taken = new Map<string, { version: string; restUntil: number; snapshot: Snapshot }>();

  constructor(store: Store) {
    this.store = store;
  }

  outlines(): Outline[] {
    return listRuns(this.store).map((run) => this.outlineOf(run));
  }

  outlineOf(run: Run): Outline {
    // A run that was submitted again may be a new one under an old id.
    if (this.watched.get(run.id)?.submitted !== run.submitted) {
      this.watched.set(run.id, { submitted: run.submitted, look: watchRun(this.store, run) });
      this.taken.delete(run.id);
    }
    const watch = this.watched.get(run.id)!;
    const glance = watch.look();
    const best = watch.last?.version === glance.version ? watch.last.best : this.bestOf(glance.state);
    watch.last = { ...glance, run, best };
    return watch.last;
  }

  async snapshotOf({ run, version, state }: Outline): Promise<Snapshot> {
    let entry = this.taken.get(run.id);
    const isResting = entry?.snapshot.data.status === state.status && performance.now() < entry.restUntil;
    if (!entry || (entry.version !== version && !isResting)) {
      const before = process.cpuUsage();
      const record = readRecord(this.store, run);
      const data = await gatherRun(record);
      // Progress has a section of its own, and here it would be stale.
      const page = reportPage({ ...data, steps: data.steps.map((step) => ({ ...step, progress: undefined })) });
      const restMs = Math.min((restFactor * process.cpuUsage(before).user) / 1000, longestRestMs);
      entry = { version, restUntil: performance.now() + restMs, snapshot: { record, data, page } };
    }
    this.taken.delete(run.id);
    this.taken.set(run.id, entry);
    if (this.taken.size > snapshotsKept) this.taken.delete(this.taken.keys().next().value!);
    return entry.snapshot;
  }

  private bestOf({ steps }: RunState): SystemScores | undefined {
    const key = steps.find(({ kind }) => kind === "compare")?.key;
    const summary = key === undefined ? undefined : findArtifact(this.store, key)?.summary;
    const { scores = [] } = (summary ?? {}) as Partial<ComparisonSummary>;
    return ranked(scores.filter(({ testSet }) => testSet === scores[0]!.testSet))[0];
  }
}
