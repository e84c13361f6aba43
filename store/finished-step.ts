// Finds the step that a user names as RUN/STEP, and what it made.
import { UserError } from "../plan/errors.ts";
import { suggest } from "../plan/options.ts";
import { type Artifact, findArtifact } from "./artifacts.ts";
import { finishedKeys } from "./run-state.ts";
import type { Run, StepOutline } from "./runs.ts";
import type { Store } from "./store.ts";

/** `noun` says what `fits` looks for, such as "split". */
export function findStep(run: Run, name: string, noun: string, fits = (_: StepOutline) => true): StepOutline {
  const steps = run.steps.filter(fits);
  const step = steps.find((step) => step.name === name || step.label === name);
  if (step) return step;
  const names = steps.map((step) => step.name);
  throw new UserError(`${run.id} has no ${noun} "${name}". ${suggest(name, names)}`);
}

export function finishedArtifact(store: Store, run: string, step: string): Artifact {
  const key = finishedKeys(store, run).get(step);
  const artifact = key === undefined ? undefined : findArtifact(store, key);
  if (!artifact) throw new UserError(`${run}/${step} has not finished. Finish it with: kunar resume ${run}`);
  return artifact;
}
