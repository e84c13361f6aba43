import { UserError } from "./errors.ts";
import type { StepKind, StepOptions } from "./kinds.ts";
import type { OutputRef, PlanStep } from "./plan.ts";

interface Draft {
  steps: PlanStep[];
  names: Set<string>;
  nameByRecipe: Map<string, string>;
}

let draft: Draft | undefined;

/** Runs an experiment's body and returns the steps that it added. */
export function collectSteps(body: () => void): PlanStep[] {
  const outer = draft;
  const current: Draft = { steps: [], names: new Set(), nameByRecipe: new Map() };
  draft = current;
  try {
    body();
    return current.steps;
  } finally {
    draft = outer;
  }
}

export function labelOf(kind: string, subject: string): string {
  return `${kind} ${subject}`.trim();
}

/** Adds a step and returns a way to name its outputs. Asking twice for the same work adds it once. */
export function addStep<Kind extends StepKind>(
  kind: Kind,
  subject: string,
  options: StepOptions[Kind],
  inputs: Record<string, OutputRef[]> = {},
): (output: string) => OutputRef {
  if (!draft) throw new UserError(`${kind}() was called outside an experiment. Move it into experiment()'s function.`);
  const recipe = JSON.stringify([kind, subject, options, inputs]);
  let name = draft.nameByRecipe.get(recipe);
  if (name === undefined) {
    const label = unusedLabel(draft.names, kind, subject);
    name = kind === "train" ? subject : nameFor(label);
    draft.names.add(name);
    draft.nameByRecipe.set(recipe, name);
    draft.steps.push({ name, label, kind, options, inputs });
  }
  const step = name;
  return (output) => ({ step, output });
}

/** A step that was added earlier, such as the one that a handle names. */
export function plannedStep(name: string): PlanStep {
  const step = draft?.steps.find((other) => other.name === name);
  if (!step) throw new UserError(`The step "${name}" is not part of this experiment.`);
  return step;
}

const nameFor = (label: string) => label.replaceAll(" ", "-");

function unusedLabel(names: Set<string>, kind: StepKind, subject: string): string {
  const label = labelOf(kind, subject);
  if (kind === "train") {
    if (names.has(subject)) throw new UserError(`${label}: another step is called "${subject}". Rename one.`);
    return label;
  }
  for (let repeat = 1; ; repeat++) {
    const candidate = repeat === 1 ? label : `${label} ${repeat}`;
    if (!names.has(nameFor(candidate))) return candidate;
  }
}
