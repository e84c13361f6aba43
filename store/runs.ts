// A run is one exact plan. Submitting the same plan again gives the same run.
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import type { Plan, PlanStep } from "../plan/plan.ts";
import { digestOf } from "./digest.ts";
import { namesIn, publishFolder, readJson, replaceFile } from "./disk.ts";
import type { Store } from "./store.ts";
import { withTemporaryFolder } from "./temporary.ts";

export type StepOutline = Pick<PlanStep, "name" | "label" | "kind">;

/** What can be said of a run without reading its plan, which may hold whole corpora. */
export interface Run extends Pick<Plan, "experiment" | "parameters"> {
  id: string;
  planDigest: string;
  /** When it was last run or resumed. */
  submitted: string;
  /** Where its plan's paths start. */
  folder?: string;
  steps: StepOutline[];
}

/** The latest first. */
export function listRuns(store: Store): Run[] {
  return namesIn(store.path("runs"))
    .flatMap((id) => readJson<Run>(store.path("runs", id, "run.json")) ?? [])
    .sort((a, b) => Date.parse(b.submitted) - Date.parse(a.submitted));
}

/** A dropped run keeps its folder. */
export const runExists = (store: Store, id: string) => existsSync(store.path("runs", id, "run.json"));

/** `reference` is a run's id, or an experiment's name for its latest run. */
export const runCalled = (runs: Run[], reference: string) =>
  runs.find(({ id }) => id === reference) ?? runs.find(({ experiment }) => experiment === reference);

/** Without a reference, the latest of all. */
export function findRun(store: Store, reference?: string): Run {
  const runs = listRuns(store);
  if (runs.length === 0) throw new UserError(`There are no runs in ${store.home}. Start one with: kunar run FILE`);
  if (reference === undefined) return runs[0]!;
  const run = runCalled(runs, reference);
  if (!run) throw new UserError(`There is no run or experiment "${reference}" in ${store.home}. See: kunar runs`);
  return run;
}

export function readPlan(store: Store, run: string): Plan {
  const plan = readJson<Plan>(store.path("runs", run, "plan.json"));
  if (!plan) throw new UserError(`There is no run "${run}" in ${store.home}.`);
  return plan;
}

export function markLatest(store: Store, run: Run): Run {
  const marked = { ...run, submitted: new Date().toISOString() };
  replaceFile(store.path("runs", run.id, "run.json"), JSON.stringify(marked));
  return marked;
}

export async function findOrCreateRun(store: Store, plan: Plan): Promise<Run> {
  const planDigest = digestOf(plan);
  const { experiment, parameters } = plan;
  const steps = plan.steps.map(({ name, label, kind }) => ({ name, label, kind }));
  for (let number = 1; ; number++) {
    const runs = listRuns(store);
    const same = runs.find((run) => run.planDigest === planDigest);
    if (same) return markLatest(store, { ...same, folder: process.cwd() });

    const earlier = runs.filter((run) => run.experiment === experiment);
    number = Math.max(number, ...earlier.map(({ id }) => Number(id.slice(experiment.length + 1)) + 1));
    const id = `${experiment}-${number}`;
    const run: Run = {
      id,
      experiment,
      parameters,
      planDigest,
      submitted: new Date().toISOString(),
      folder: process.cwd(),
      steps,
    };
    const created = await withTemporaryFolder(store, async (folder) => {
      const draft = join(folder, "run");
      await mkdir(draft);
      await writeFile(join(draft, "plan.json"), JSON.stringify(plan));
      await writeFile(join(draft, "run.json"), JSON.stringify(run));
      return publishFolder(draft, store.path("runs", id));
    });
    if (created) return run;
  }
}
