// What in the store a set of runs has used, or may still use.
import { stepKinds } from "../plan/kinds.ts";
import { isKind, type PlanStep } from "../plan/plan.ts";
import { downloadsOf } from "../plan/steps/pretrained.ts";
import { findArtifact } from "./artifacts.ts";
import { digestOf } from "./digest.ts";
import { checkpointKeyOf, type Recipe, recipeOf } from "./keys.ts";
import { stepResolver } from "./resolve.ts";
import { readLog } from "./run-log.ts";
import { finishedKeys } from "./run-state.ts";
import { type Run, readPlan } from "./runs.ts";
import type { Store } from "./store.ts";

export class Needs {
  readonly artifacts = new Set<string>();
  readonly files = new Set<string>();
  /** The keys and the checkpoint groups of steps that have yet to finish. */
  readonly unfinished = new Set<string>();
  /** By checkpoint group, the updates at which its finished trainings ended. */
  readonly trainingEnds = new Map<string, Set<unknown>>();
  /** By folder, whether a step has yet to read it. */
  readonly downloads = new Map<string, boolean>();
  /** A training whose inputs are to be made again has no key meanwhile. Its checkpoints are no older than this. */
  unplacedCheckpointsSince = Infinity;
  private readonly awaited = new Set<string>();

  constructor(store: Store, runs: Run[]) {
    for (const { id } of runs) {
      // A run that another version of Kunar finished has other keys than its plan gives today.
      const finished = finishedKeys(store, id);
      for (const key of finished.values()) this.keepArtifact(store, key);
      const plan = readPlan(store, id);
      const resolve = stepResolver(store, plan);
      for (const event of readLog(store, id)) {
        if (event.type !== "attempt-started" || finished.has(event.step)) continue;
        const { step, missing } = resolve(event.step);
        if (!missing || !stepKinds[step.kind].limits) continue;
        this.unplacedCheckpointsSince = Math.min(this.unplacedCheckpointsSince, Date.parse(event.time));
      }
      for (const step of plan.steps) {
        const resolved = resolve(step.name);
        for (const { digest } of step.files ?? []) this.files.add(digest);
        for (const folder of addressesOf(step).map(digestOf)) {
          this.downloads.set(folder, this.downloads.get(folder) || !resolved.artifact);
        }
        if (resolved.missing) this.awaited.add(withoutInputs(recipeOf(step, () => "")));
        else if (resolved.artifact) this.keepArtifact(store, resolved.key);
        else for (const name of [resolved.key, checkpointKeyOf(resolved.recipe)]) this.unfinished.add(name);
      }
    }
  }

  /** Whether a step whose inputs do not exist yet could turn out to have this recipe. */
  mayReach(recipe: Recipe): boolean {
    return this.awaited.has(withoutInputs(recipe));
  }

  private keepArtifact(store: Store, key: string): void {
    if (this.artifacts.has(key)) return;
    this.artifacts.add(key);
    const artifact = findArtifact(store, key);
    if (!artifact || !stepKinds[artifact.recipe.kind]?.limits) return;
    const group = checkpointKeyOf(artifact.recipe);
    this.trainingEnds.set(group, (this.trainingEnds.get(group) ?? new Set()).add(artifact.summary.updates));
  }
}

const withoutInputs = (recipe: Recipe) => digestOf({ ...recipe, inputs: undefined });

function addressesOf(step: PlanStep): string[] {
  if (isKind(step, "opus")) return step.options.archives?.map(({ url }) => url) ?? [];
  if (isKind(step, "pretrained")) return downloadsOf(step.options).map(({ address }) => address);
  return isKind(step, "prompt") && step.options.endpoint ? [step.options.endpoint] : [];
}
