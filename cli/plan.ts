import { pinPlan } from "../activities/submission/submission.ts";
import { formatCount } from "../datasets/counts.ts";
import { isKind } from "../plan/plan.ts";
import type { OpusArchive } from "../plan/steps/opus.ts";
import type { PretrainedOptions } from "../plan/steps/pretrained.ts";
import { mainDigestOf } from "../store/artifacts.ts";
import { describeChanges, earlierRecipes } from "../store/changes.ts";
import { checkpointFolders } from "../store/checkpoints.ts";
import { stepResolver } from "../store/resolve.ts";
import { Store } from "../store/store.ts";
import { assumingDevice } from "../toolchain/device.ts";
import { describeEstimate, estimatePlan, roughRange } from "./estimate.ts";
import { paragraphs, table } from "./format.ts";
import { type OutputOptions, printResult, report } from "./output.ts";
import { loadPlan, loadSettings } from "./user-modules.ts";

export async function planCommand(file: string, options: OutputOptions & { set?: string[]; device?: string }) {
  const store = new Store();
  const settings = await assumingDevice(options.device, loadSettings);
  const pinned = await pinPlan(store, await loadPlan(file, options.set), settings);
  const { plan, unpinned, notes } = pinned;
  const estimate = estimatePlan(store, pinned, settings);
  for (const note of notes) report(note);
  const resolve = stepResolver(store, plan);
  const earlierRecipe = earlierRecipes(store, plan.experiment);

  const steps = plan.steps.map(({ name, label, kind }) => {
    const resolved = resolve(name);
    const corpora = isKind(resolved.step, "opus") ? resolved.step.options.archives : undefined;
    const step = {
      name,
      label,
      kind,
      cached: false,
      artifact: null,
      reasons: [],
      dependsOn: [],
      corpora,
      published: isKind(resolved.step, "pretrained") ? publishedOf(resolved.step.options) : undefined,
      estimate: estimate.costs.get(name),
    };
    if (unpinned.has(name))
      return { ...step, status: "unknown", reasons: [`${kind === "opus" ? "OPUS" : "the hub"} could not be asked`] };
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
  const warnings = [...unpinned.values(), ...estimate.warnings];
  const timeOf = ({ kind, estimate }: (typeof steps)[number]) =>
    kind === "train" && estimate ? ` (${roughRange(estimate.seconds)})` : "";
  printResult(
    options,
    { experiment: plan.experiment, parameters: plan.parameters, steps, estimate: estimate.total, warnings },
    () =>
      paragraphs([
        table(steps.map((step) => [step.label, verdict(step) + timeOf(step)])),
        ...steps.map(({ label, corpora }) => (corpora ? corporaTable(label, corpora) : [])),
        steps.flatMap(({ label, published }) =>
          published
            ? `${label}: ${published.name} at ${published.revision}, licence ${published.licence ?? "not stated"}`
            : [],
        ),
        warnings,
        [
          `${steps.filter(({ cached }) => cached).length} of ${steps.length} steps are cached.`,
          ...describeEstimate(estimate),
        ],
      ]),
  );
}

const publishedOf = ({ published, facts }: PretrainedOptions) => published && { ...published, licence: facts!.licence };

function corporaTable(label: string, archives: OpusArchive[]): string[] {
  const sizes = (chosen: OpusArchive[]) => {
    const pairs = chosen.reduce((sum, archive) => sum + (archive.pairs ?? 0), 0);
    const kilobytes = chosen.reduce((sum, archive) => sum + archive.kilobytes, 0);
    const download =
      kilobytes < 10_000 ? `${formatCount(kilobytes)} kB` : `${formatCount(Math.round(kilobytes / 1000))} MB`;
    return [pairs > 0 ? formatCount(pairs) : "?", download];
  };
  const rows = archives.map((archive) => [archive.corpus, archive.version, ...sizes([archive])]);
  return table([[label, "Version", "Pairs", "Download"], ...rows, ["Total", "", ...sizes(archives)]], [2, 3]);
}
