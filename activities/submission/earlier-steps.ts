import type { StepKind } from "../../plan/kinds.ts";
import { isKind, type PlanStep } from "../../plan/plan.ts";
import { listRuns, readPlan } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

/** The steps of one kind in the store's runs, or in one experiment's. Only the plans that have one are read. */
export function* earlierSteps<Kind extends StepKind>(
  store: Store,
  kind: Kind,
  experiment?: string,
): Generator<PlanStep<Kind>> {
  for (const run of listRuns(store)) {
    if (run.experiment !== (experiment ?? run.experiment) || !run.steps.some((step) => step.kind === kind)) continue;
    yield* readPlan(store, run.id).steps.filter((step) => isKind(step, kind));
  }
}
