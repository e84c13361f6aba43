// How many trainings share a machine's cores. A training's bytes depend on its threads, so this follows from the plan
// alone: never from load, or from what has finished.
import { layerWeightsOf } from "../plan/architecture.ts";
import { dependenciesOf, isKind, type Plan, type PlanStep } from "../plan/plan.ts";
import { sizedDefaults } from "../plan/sizing.ts";
import { checkpointFolders } from "../store/checkpoints.ts";
import { readJson, replaceFile } from "../store/disk.ts";
import type { Recipe } from "../store/keys.ts";
import type { Store } from "../store/store.ts";

interface Training {
  name: string;
  /** Only its ratio to others' matters. */
  work: number;
  /** The trainings that must finish first. */
  after: Set<string>;
}

/** Half the threads keep about 0.64 of the speed, so two lanes pay from about 1.6 times the longest chain's work. */
const rounding = 0.4;
/** A parent that trains until it converges usually has far more data than anything beside it. */
const parentWeight = 8;

function trainingsOf(plan: Plan): Training[] {
  const usual = sizedDefaults(0, false);
  const steps = new Map(plan.steps.map((step) => [step.name, step]));
  const parents = new Set(plan.steps.flatMap(({ inputs }) => inputs.parent?.map(({ step }) => step) ?? []));
  const firstAncestorOf = (step: PlanStep): PlanStep => {
    const [parent] = step.inputs.parent ?? step.inputs.model ?? [];
    return parent ? firstAncestorOf(steps.get(parent.step)!) : step;
  };
  const upstream = new Map<string, Set<string>>();
  return plan.steps.flatMap((step) => {
    const after = new Set(dependenciesOf(step).flatMap((name) => [...upstream.get(name)!]));
    upstream.set(step.name, step.kind === "train" ? new Set([...after, step.name]) : after);
    if (!isKind(step, "train")) return [];
    const first = firstAncestorOf(step);
    const weights = layerWeightsOf({ ...usual, ...(isKind(first, "train") && first.options) });
    const { maxSteps, batchTokens, accumulate } = { ...usual, ...step.options };
    const weight = parents.has(step.name) && maxSteps >= usual.maxSteps ? parentWeight : 1;
    const work = weight * maxSteps * batchTokens * accumulate * weights;
    return { name: step.name, work, after };
  });
}

/** Cuts the trainings wherever all that follow must wait for all that came before. */
function stagesOf(trainings: Training[]): Training[][] {
  const waitsForFirst = trainings.map(({ after }) => trainings.findIndex(({ name }) => !after.has(name)));
  const stages: Training[][] = [];
  for (const [index, training] of trainings.entries()) {
    if (waitsForFirst.slice(index).every((count) => count >= index)) stages.push([]);
    stages.at(-1)!.push(training);
  }
  return stages;
}

/** The work of a training's stage, divided by that of the longest chain in it. */
export function plannedLanes(plan: Plan, name: string): number {
  const stage = stagesOf(trainingsOf(plan)).find((trainings) => trainings.some((other) => other.name === name))!;
  const chains = new Map<string, number>();
  for (const { name, work, after } of stage) {
    chains.set(name, work + Math.max(0, ...[...after].map((earlier) => chains.get(earlier) ?? 0)));
  }
  const total = stage.reduce((sum, { work }) => sum + work, 0);
  return Math.floor(total / Math.max(...chains.values()) + rounding);
}

/** A training that has a checkpoint keeps the lanes that it began with, whatever has been added to the plan since. */
export function lanesFor(store: Store, plan: Plan, name: string, key: string, recipe: Recipe): number {
  const path = store.path("shards", key, "lanes.json");
  const kept = checkpointFolders(store, recipe).length > 0 ? readJson<number>(path) : undefined;
  if (kept) return kept;
  const lanes = plannedLanes(plan, name);
  replaceFile(path, JSON.stringify(lanes));
  return lanes;
}
