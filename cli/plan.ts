import { pinPlan } from "../activities/submission.ts";
import { mainDigestOf } from "../store/artifacts.ts";
import { describeChanges, earlierRecipes } from "../store/changes.ts";
import { checkpointFolders } from "../store/checkpoints.ts";
import { stepResolver } from "../store/resolve.ts";
import { Store } from "../store/store.ts";
import { table } from "./format.ts";
import { type OutputOptions, printResult } from "./output.ts";
import { loadPlan, loadSettings } from "./user-modules.ts";

export async function planCommand(file: string, options: OutputOptions & { set?: string[] }): Promise<void> {
  const store = new Store();
  await loadSettings();
  const { plan } = await pinPlan(store, await loadPlan(file, options.set));
  const resolve = stepResolver(store, plan);
  const earlierRecipe = earlierRecipes(store, plan.experiment);

  const steps = plan.steps.map(({ name, label, kind }) => {
    const resolved = resolve(name);
    const step = { name, label, kind, cached: false, artifact: null, reasons: [], dependsOn: [] };
    if (resolved.missing) return { ...step, status: "depends", dependsOn: resolved.missing };
    if (resolved.artifact)
      return { ...step, status: "cached", cached: true, artifact: mainDigestOf(resolved.artifact) };
    const reasons = describeChanges(earlierRecipe(name), resolved.recipe);
    if (checkpointFolders(store, resolved.recipe).length > 0) reasons.push("it has a checkpoint to go on from");
    return { ...step, status: "will run", reasons };
  });

  const verdict = ({ status, reasons, dependsOn }: (typeof steps)[number]) => {
    if (status === "depends") return `depends on ${dependsOn.map((name) => resolve(name).step.label).join(", ")}`;
    return reasons.length > 0 ? `${status}: ${reasons.join("; ")}` : status;
  };
  printResult(options, { experiment: plan.experiment, parameters: plan.parameters, steps }, () =>
    [
      ...table(steps.map((step) => [step.label, verdict(step)])),
      "",
      `${steps.filter(({ cached }) => cached).length} of ${steps.length} steps are cached.`,
    ].join("\n"),
  );
}
