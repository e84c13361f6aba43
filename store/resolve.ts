import { dependenciesOf, type OutputRef, type Plan, type PlanStep } from "../plan/plan.ts";
import { type Artifact, findArtifact } from "./artifacts.ts";
import { readEnding } from "./endings.ts";
import { keyOf, type Recipe, recipeOf } from "./keys.ts";
import type { Store } from "./store.ts";

export interface KeyedStep {
  step: PlanStep;
  recipe: Recipe;
  key: string;
  artifact?: Artifact;
  /** For a training that was ended by hand: where, and the key that it would otherwise have. */
  endedByHand?: { update: number; plannedKey: string };
  missing?: undefined;
}

/** A step has a key only once all its inputs exist. */
export type ResolvedStep = KeyedStep | { step: PlanStep; missing: string[]; artifact?: undefined };

/** Looks a plan's steps up in the store, by name. Answers are remembered, so make a new resolver to see later work. */
export function stepResolver(store: Store, plan: Plan): (name: string) => ResolvedStep {
  const steps = new Map(plan.steps.map((step) => [step.name, step]));
  const known = new Map<string, ResolvedStep>();

  function lookUp(step: PlanStep): ResolvedStep {
    const missing = dependenciesOf(step).filter((name) => !resolve(name).artifact);
    if (missing.length > 0) return { step, missing };
    const planned = withKey(step);
    const update = step.kind === "train" && !planned.artifact ? readEnding(store, planned.key)?.maxSteps : undefined;
    if (update === undefined) return planned;
    const ended = withKey({ ...step, options: { ...step.options, maxSteps: update } } as PlanStep);
    return { ...ended, endedByHand: { update, plannedKey: planned.key } };
  }

  function withKey(step: PlanStep): KeyedStep {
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
