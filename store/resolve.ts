import { dependenciesOf, type OutputRef, type Plan, type PlanStep } from "../plan/plan.ts";
import { type Artifact, findArtifact } from "./artifacts.ts";
import { keyOf, type Recipe, recipeOf } from "./keys.ts";
import type { Store } from "./store.ts";

/** A step has a key only once all its inputs exist. */
export type ResolvedStep =
  | { step: PlanStep; recipe: Recipe; key: string; artifact?: Artifact; missing?: undefined }
  | { step: PlanStep; missing: string[]; artifact?: undefined };

/** Looks a plan's steps up in the store, by name. Answers are remembered, so make a new resolver to see later work. */
export function stepResolver(store: Store, plan: Plan): (name: string) => ResolvedStep {
  const steps = new Map(plan.steps.map((step) => [step.name, step]));
  const known = new Map<string, ResolvedStep>();

  function lookUp(step: PlanStep): ResolvedStep {
    const missing = dependenciesOf(step).filter((name) => !resolve(name).artifact);
    if (missing.length > 0) return { step, missing };
    const recipe = recipeOf(step, (ref: OutputRef) => resolve(ref.step).artifact!.outputs[ref.output]!.digest);
    const key = keyOf(recipe);
    return { step, recipe, key, artifact: findArtifact(store, key) };
  }

  function resolve(name: string): ResolvedStep {
    const step = steps.get(name);
    if (!step) throw new Error(`The plan has no step "${name}".`);
    if (!known.has(name)) known.set(name, lookUp(step));
    return known.get(name)!;
  }

  return resolve;
}
