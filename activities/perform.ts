// The compute process's half of the wrapper: gives a step its context, runs it and publishes what it made.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import { type StepKind, stepKinds } from "../plan/kinds.ts";
import { outputFolder, publishArtifact } from "../store/artifacts.ts";
import { checkpointFolders, newCheckpointFolder } from "../store/checkpoints.ts";
import { publishFolder } from "../store/disk.ts";
import { withDownloadFolder } from "../store/downloads.ts";
import { storedFilePath } from "../store/files.ts";
import { writeProgress } from "../store/progress.ts";
import { stepResolver } from "../store/resolve.ts";
import { appendToLog } from "../store/run-log.ts";
import { shardFolder } from "../store/shards.ts";
import { sharedPlan } from "../store/shared-plans.ts";
import { Store } from "../store/store.ts";
import type { Job, StepReply } from "./job.ts";
import type { Step, StepContext, StepSummary } from "./step.ts";

const progressIntervalMs = 200;

export async function performJob(
  job: Job,
  importStep: (kind: StepKind) => Promise<Step<StepKind>>,
  signal: AbortSignal,
): Promise<StepReply> {
  const { store, kind, recipe, context } = prepare(job, signal);
  const step = await importStep(kind);
  const publish = async (summary: StepSummary) => {
    for (const name of stepKinds[kind].outputs) context.output(name);
    await publishArtifact(store, join(job.folder, "outputs"), recipe, summary);
    return {};
  };
  if ("run" in step) return publish(await step.run(context));

  const sharedFolder = (shard: number) => shardFolder(store, job.key, shard);
  const finishedFolders = (count: number) => {
    const folders = Array.from({ length: count }, (_, shard) => sharedFolder(shard));
    const missing = folders.find((folder) => !existsSync(folder));
    if (missing) throw new UserError(`${missing} was deleted while the step ran. Run: kunar resume`);
    return folders;
  };
  if (job.shard !== undefined) {
    const folder = madeFolder(job.folder, "shard");
    await step.runShard(context, job.shard, folder, finishedFolders(job.roundStart ?? 0));
    await publishFolder(folder, sharedFolder(job.shard));
    return {};
  }
  if (job.shards !== undefined) return publish(await step.finish(context, finishedFolders(job.shards)));

  const rounds = [await step.countShards(context)].flat();
  const ends = rounds.map((_, round) => rounds.slice(0, round + 1).reduce((sum, shards) => sum + shards));
  const shards = ends.pop()!;
  if (Math.max(...rounds) > 1) return { shards, roundStarts: ends };
  const folders = Array.from({ length: shards }, (_, shard) => madeFolder(job.folder, `shard-${shard}`));
  for (const [shard, folder] of folders.entries()) await step.runShard(context, shard, folder, folders.slice(0, shard));
  return publish(await step.finish(context, folders));
}

function madeFolder(...parts: string[]): string {
  const folder = join(...parts);
  mkdirSync(folder, { recursive: true });
  return folder;
}

function prepare(job: Job, signal: AbortSignal) {
  const store = new Store(job.home);
  const resolve = stepResolver(store, sharedPlan(store, job.run));
  const resolved = resolve(job.step);
  // This process may have been started from newer code than its worker was.
  if (resolved.missing || resolved.key !== job.key) {
    throw new UserError("Kunar or its store changed while this run was under way. Run: kunar resume");
  }
  const { step, recipe } = resolved;
  const inputs = (role: string) =>
    (step.inputs[role] ?? []).map((ref) => outputFolder(store, resolve(ref.step).artifact!.key, ref.output));
  let checkpoints: StepContext<StepKind>["checkpoints"] | undefined;
  let progressDue = 0;

  const context: StepContext<StepKind> = {
    // This process may do more jobs with the same plan.
    options: structuredClone(step.options),
    inputs,
    input(role) {
      const [folder, ...others] = inputs(role);
      if (!folder || others.length > 0) throw new Error(`Expected exactly one input in the role "${role}".`);
      return folder;
    },
    files: recipe.files.map(({ name, digest }) => ({ name, path: storedFilePath(store, digest) })),
    output(name) {
      if (!stepKinds[step.kind].outputs.includes(name)) throw new Error(`${step.kind} has no output "${name}".`);
      return madeFolder(job.folder, "outputs", name);
    },
    scratch: madeFolder(job.folder, "scratch"),
    get checkpoints() {
      checkpoints ??= { earlier: checkpointFolders(store, recipe), own: newCheckpointFolder(store, recipe) };
      return checkpoints;
    },
    withDownloadFolder: (url, use) => withDownloadFolder(store, url, signal, use),
    threads: job.threads,
    device: job.device,
    signal,
    progress(progress) {
      // Shards run side by side, so the wrapper counts those instead.
      if (job.shard !== undefined || performance.now() < progressDue) return;
      progressDue = performance.now() + progressIntervalMs;
      writeProgress(store, job.run, job.step, progress);
    },
    record({ type, message, data }) {
      appendToLog(store, job.run, { type: "step-event", step: job.step, shard: job.shard, event: type, message, data });
    },
  };
  return { store, kind: step.kind, recipe, context };
}
