// Why a step is not in the store, in words.
import { findArtifact } from "./artifacts.ts";
import { canonicalJson } from "./digest.ts";
import type { Recipe } from "./keys.ts";
import { finishedKeys } from "./run-state.ts";
import { listRuns } from "./runs.ts";
import type { Store } from "./store.ts";

/** Finds the recipe under which a step of this name last finished in an experiment. */
export function earlierRecipes(store: Store, experiment: string): (step: string) => Recipe | undefined {
  const runs = listRuns(store).filter((run) => run.experiment === experiment);
  const keys = new Map(runs.reverse().flatMap(({ id }) => [...finishedKeys(store, id)]));
  return (step) => (keys.has(step) ? findArtifact(store, keys.get(step)!)?.recipe : undefined);
}

function differingNames(before: Record<string, unknown>, after: Record<string, unknown>): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (name) => canonicalJson(before[name]) !== canonicalJson(after[name]),
  );
}

export function describeChanges(before: Recipe | undefined, after: Recipe): string[] {
  if (before?.kind !== after.kind) return ["new"];
  const byName = ({ files }: Recipe) => Object.fromEntries(files.map(({ name, digest }) => [name, digest]));
  const option = (name: string) => {
    const [from, to] = [before, after].map(({ options }) => (name in options ? canonicalJson(options[name]) : "unset"));
    return `${from}${to}`.length > 60 ? `${name} changed` : `${name} changed from ${from} to ${to}`;
  };
  const changes = [
    ...(before.version === after.version ? [] : [`this Kunar does ${after.kind} differently`]),
    ...differingNames(before.options, after.options).map(option),
    ...differingNames(before.inputs, after.inputs).map((role) => `its input "${role}" changed`),
    ...differingNames(byName(before), byName(after)).map((name) => `the file ${name} changed`),
  ];
  return changes.length > 0 ? changes : ["its files are in another order"];
}
