import { type StepKind, stepKinds } from "../plan/kinds.ts";
import type { OutputRef, PlanStep, StoredFile } from "../plan/plan.ts";
import { canonicalJson, digestOf, digestOfText } from "./digest.ts";

/** Everything that a step's result depends on. */
export interface Recipe {
  kind: StepKind;
  version: number;
  /** A long value is replaced by its digest. */
  options: Record<string, unknown>;
  /** Content digests, by role. */
  inputs: Record<string, string[]>;
  files: StoredFile[];
}

const longestOption = 1000;

function without(options: object, names: readonly string[] = []): [string, unknown][] {
  return Object.entries(options).filter(([name, value]) => value !== undefined && !names.includes(name));
}

export function recipeOf(step: PlanStep, digestOfInput: (ref: OutputRef) => string): Recipe {
  const { version, unkeyed } = stepKinds[step.kind];
  const options = without(step.options, unkeyed).map(([name, value]) => {
    const json = canonicalJson(value);
    return [name, json.length > longestOption ? { digest: digestOfText(json) } : value];
  });
  // An empty role is left out, so that a kind can gain an optional input without changing its keys.
  const inputs = Object.entries(step.inputs)
    .filter(([, refs]) => refs.length > 0)
    .map(([role, refs]) => [role, refs.map(digestOfInput)]);
  return {
    kind: step.kind,
    version,
    options: Object.fromEntries(options),
    inputs: Object.fromEntries(inputs),
    files: step.files ?? [],
  };
}

export function keyOf(recipe: Recipe): string {
  return digestOf(recipe);
}

/** The same for steps that differ only in when they stop. */
export function checkpointKeyOf(recipe: Recipe): string {
  return keyOf({ ...recipe, options: Object.fromEntries(without(recipe.options, stepKinds[recipe.kind].limits)) });
}
