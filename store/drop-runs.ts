import { renameSync } from "node:fs";
import { UserError } from "../plan/errors.ts";
import { isKind, type PlanStep } from "../plan/plan.ts";
import { currentState } from "./run-state.ts";
import { listRuns, type Run, readPlan, runCalled } from "./runs.ts";
import type { Store } from "./store.ts";

/** What a dropped run leaves, so that its id never comes to mean another run. */
export const droppedMark = "dropped.json";

/** The runs of these ids, if all may be dropped. An experiment's name will not do: what it means changes. */
export function droppableRuns(store: Store, ids: string[]): Run[] {
  const runs = listRuns(store);
  const dropped = [...new Set(ids)].map((id) => {
    const run = runs.find((run) => run.id === id);
    if (!run) throw new UserError(`There is no run with the id "${id}" in ${store.home}. See: kunar runs`);
    if (currentState(store, run).status !== "running") return run;
    throw new UserError(`${id} is running. First end it with: kunar cancel ${id}`);
  });
  if (dropped.length === 0) return [];

  for (const run of runs.filter((run) => !dropped.includes(run))) {
    for (const reference of readPlan(store, run.id).steps.flatMap(referencesOf)) {
      const source = runCalled(runs, reference.split("/")[0]!);
      if (source && dropped.includes(source)) {
        throw new UserError(`${source.id} must stay, because ${run.id} uses "${reference}". Drop both, or neither.`);
      }
    }
  }
  return dropped;
}

function referencesOf(step: PlanStep): string[] {
  if (isKind(step, "load")) return [step.options.reference];
  return isKind(step, "split") && step.options.keep ? [step.options.keep] : [];
}

/** From this moment it is no run, and what it leaves is garbage. */
export function forgetRun(store: Store, { id }: Run): void {
  renameSync(store.path("runs", id, "run.json"), store.path("runs", id, droppedMark));
}
