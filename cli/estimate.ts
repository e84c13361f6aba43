// Gives a plan's estimate the facts that the store has, and puts it into words.
import { existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { PinnedPlan } from "../activities/submission/submission.ts";
import { wholeFileIn } from "../datasets/download.ts";
import { readDescriptionFile } from "../model/description-file.ts";
import { furthestUpdateIn } from "../model/training/checkpoints.ts";
import { estimateCosts, type Facts } from "../plan/estimate.ts";
import { isKind, type PlanStep } from "../plan/plan.ts";
import { downloadsOf } from "../plan/steps/pretrained.ts";
import { checkpointFolders } from "../store/checkpoints.ts";
import { downloadFolder } from "../store/downloads.ts";
import { stepResolver } from "../store/resolve.ts";
import { freeBytes } from "../store/room.ts";
import type { Store } from "../store/store.ts";
import { hasFastBfloat16 } from "../toolchain/device.ts";
import { formatBytes } from "./format.ts";

type Place = { device: string; cores: number; queues?: string[] };

export type Estimate = ReturnType<typeof estimatePlan>;

const bytesPerPair = 180;
const tooLongSeconds = 48 * 3600;

export function estimatePlan(store: Store, pinned: PinnedPlan, { device, cores, queues = ["models"] }: Place) {
  const { plan } = pinned;
  const card = device !== "cpu";
  const costs = estimateCosts(plan, { card, cores, bfloat16: hasFastBfloat16("cpu") }, factsOf(store, pinned));
  const toRun = plan.steps.filter(({ name }) => costs.has(name));
  const sum = (steps: PlanStep[], end: 0 | 1) =>
    steps.reduce((all, { name }) => all + costs.get(name)!.seconds[end], 0);

  const downloadBytes = [...new Map(toRun.flatMap(downloadSizesOf))]
    .filter(([address]) => !existsSync(wholeFileIn(downloadFolder(store, address))))
    .reduce((all, [, bytes]) => all + bytes, 0);
  const diskBytes = Math.round([...costs.values()].reduce((all, { bytes }) => all + bytes, downloadBytes));
  const free = freeBytes(store.home);

  const warnings: string[] = [];
  const trainings = toRun.filter(({ kind }) => kind === "train");
  // Without that queue, other machines do the training.
  if (!card && queues.includes("models") && sum(trainings, 1) > tooLongSeconds) {
    warnings.push(
      `On this CPU, training may take ${roughRange([sum(trainings, 0), sum(trainings, 1)])}. ` +
        'Use a machine with an NVIDIA card, a smaller model or a lower "maxSteps".',
    );
  }
  if (diskBytes > free) {
    warnings.push(
      `This may need ${formatBytes(diskBytes)} of disk, and ${formatBytes(free)} is free. ` +
        "See kunar gc, or set KUNAR_HOME to a larger disk.",
    );
  }
  const seconds: [number, number] = [sum(toRun, 0), sum(toRun, 1)];
  return { total: { device, cores, downloadBytes, diskBytes, freeBytes: free, seconds }, costs, warnings };
}

function downloadSizesOf(step: PlanStep): [address: string, bytes: number][] {
  if (isKind(step, "pretrained"))
    return downloadsOf(step.options).map(({ address, file }) => [address, file.bytes ?? 0]);
  return isKind(step, "opus") ? (step.options.archives ?? []).map(({ url, kilobytes }) => [url, kilobytes * 1000]) : [];
}

function factsOf(store: Store, { plan, files }: PinnedPlan): Facts {
  const resolve = stepResolver(store, plan);
  const paths = new Map(files.flatMap((file) => ("path" in file ? [[file.digest, file.path]] : [])));
  function textBytes({ name, digest }: { name: string; digest: string }): number {
    return statSync(paths.get(digest)!).size * (/\.(gz|xz|bz2|zst|zip|parquet|xlsx)$/.test(name) ? 3 : 1);
  }
  return {
    isCached: (step) => resolve(step).artifact !== undefined,
    rowsOf({ step: name, output }) {
      const { step, artifact } = resolve(name);
      const counted = artifact?.summary[output] ?? artifact?.summary.rows;
      if (typeof counted === "number") return counted;
      if (step.kind !== "read") return undefined;
      return (step.files ?? []).reduce((sum, file) => sum + textBytes(file), 0) / bytesPerPair;
    },
    savedShapeOf({ files = [] }) {
      const path = paths.get(files.find(({ name }) => name === "model/model.json")?.digest ?? "");
      return path === undefined ? undefined : readDescriptionFile(dirname(path)).architecture;
    },
    updatesDone(step) {
      const resolved = resolve(step);
      return resolved.missing ? 0 : furthestUpdateIn(checkpointFolders(store, resolved.recipe));
    },
  };
}

function roughly(seconds: number): string {
  if (seconds < 90) return "a minute";
  const [unit, size] = seconds < 5400 ? ["minutes", 60] : seconds < 48 * 3600 ? ["hours", 3600] : ["days", 86_400];
  return `${Number(Math.round(seconds / size).toPrecision(2)).toLocaleString("en-US")} ${unit}`;
}

export function roughRange([least, most]: [number, number]): string {
  return roughly(least) === roughly(most) ? `about ${roughly(most)}` : `${roughly(least)} to ${roughly(most)}`;
}

export function describeEstimate({ total, costs }: Estimate): string[] {
  if (costs.size === 0) return [];
  const { device, cores, downloadBytes, diskBytes, seconds } = total;
  const place = device === "cpu" ? `${cores} ${cores === 1 ? "core" : "cores"}` : "one recent card";
  const download = downloadBytes > 0 ? `, ${formatBytes(downloadBytes)} to download` : "";
  return [
    `Rough estimate: ${roughRange(seconds)} on ${place}${download}, and ${formatBytes(diskBytes)} of disk.`,
    ...(roughly(seconds[0]) === roughly(seconds[1])
      ? []
      : ["The upper bound has every training reach its step limit. Early stopping usually ends them sooner."]),
  ];
}
