import { prefetchArchive } from "../activities/steps/opus-archive.ts";
import { fetchPretrained } from "../activities/steps/pretrained.ts";
import { pinPlan, submitPlan } from "../activities/submission/submission.ts";
import { countOf } from "../datasets/counts.ts";
import { stepKinds } from "../plan/kinds.ts";
import { isKind } from "../plan/plan.ts";
import { type DownloadUse, withDownloadFolder } from "../store/downloads.ts";
import { stepResolver } from "../store/resolve.ts";
import { Store } from "../store/store.ts";
import { cacheFolder } from "../toolchain/cache.ts";
import { assumingDevice } from "../toolchain/device.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { temporalProgram } from "../toolchain/temporal.ts";
import { formatBytes } from "./format.ts";
import { type OutputOptions, printResult, report } from "./output.ts";
import { loadPlan, loadSettings } from "./user-modules.ts";

export async function prepareCommand(file: string, options: OutputOptions & { set?: string[]; device?: string }) {
  const store = new Store();
  const settings = await assumingDevice(options.device, loadSettings);
  const pinned = await pinPlan(store, await loadPlan(file, options.set), settings);
  for (const note of pinned.notes) report(note);
  // The run holds the OPUS versions and models' revisions, so that `run` need not ask, and keeps `gc` from the downloads.
  const run = await submitPlan(store, pinned);
  const { steps } = pinned.plan;

  const tools: string[] = [];
  if (settings.address === undefined) {
    await temporalProgram({ temporal: settings.temporal, report });
    tools.push("Temporal");
  }
  const { device, pytorch } = settings;
  if (steps.some(({ kind }) => stepKinds[kind].tensors)) {
    await torchEnvironment({ device, pytorch, threads: 1, report });
    tools.push(`libtorch for ${device.split(":")[0]}`, "the bridge");
  }

  const resolve = stepResolver(store, pinned.plan);
  const archives: { corpus: string; version: string; bytes: number }[] = [];
  const models: { name: string; revision: string }[] = [];
  const warnings: string[] = [];
  const lend = <Result>(address: string, use: DownloadUse<Result>) =>
    withDownloadFolder(store, address, new AbortController().signal, use);
  for (const step of steps.filter(({ name }) => !resolve(name).artifact)) {
    if (isKind(step, "prompt") && step.options.endpoint) {
      warnings.push(
        `${step.label} will have to reach ${step.options.endpoint}. Without it, other branches still finish.`,
      );
    }
    if (isKind(step, "pretrained") && step.options.download) {
      const { name, revision } = step.options.published!;
      report(`${step.label}: ${name} at ${revision}`);
      await fetchPretrained(step.options, lend, "kunar prepare", report);
      models.push({ name, revision });
    }
    if (!isKind(step, "opus")) continue;
    for (const archive of step.options.archives!) {
      const { corpus, version, kilobytes } = archive;
      report(`${step.label}: ${corpus} ${version}, ${formatBytes(kilobytes * 1000)}`);
      archives.push({ corpus, version, bytes: await prefetchArchive(store, archive, step.options, report) });
    }
  }

  const result = { run: run.id, device, store: store.home, cache: cacheFolder(), tools, archives, models, warnings };
  const bytes = archives.reduce((sum, archive) => sum + archive.bytes, 0);
  const fetched = archives.length > 0 ? ` and ${countOf(archives.length, "OPUS archive")} (${formatBytes(bytes)})` : "";
  printResult(options, result, () => [
    `${run.id} is prepared. The machine that runs it must see these folders, under the same paths:`,
    `  ${store.home}: the plan, your files${models.map(({ name }) => `, ${name}`).join("")}${fetched}`,
    ...(tools.length > 0 ? [`  ${cacheFolder()}: ${tools.join(", ")}`] : []),
    ...warnings,
    `Start it with: kunar resume ${run.id} --foreground`,
  ]);
}
