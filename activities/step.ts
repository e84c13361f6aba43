// What the code of one kind of step sees. Keys, leases, heartbeats and publishing belong to the wrapper around it.
import type { StepKind, StepOptions } from "../plan/kinds.ts";
import type { Artifact } from "../store/artifacts.ts";
import type { DownloadUse } from "../store/downloads.ts";
import type { StepProgress } from "../store/progress.ts";

/** A training's `total` is its step limit; early stopping may end it sooner. */
export type Progress = StepProgress & { unit: "rows" | "updates" };

/** Something worth a line in the run's log, such as a validation or a resume from a checkpoint. */
export interface StepEvent {
  type: string;
  message: string;
  data?: Record<string, unknown>;
}

/** Stored with the outputs, but part of no digest. `text` is the one line that is shown beside the finished step. */
export type StepSummary = Artifact["summary"];

export interface StepContext<Kind extends StepKind> {
  options: StepOptions[Kind];
  /** The read-only folder of the one input in this role. */
  input(role: string): string;
  /** The folders of all inputs in this role; none if the plan gave none. */
  inputs(role: string): string[];
  /** The user's files, as copied into the store. */
  files: { name: string; path: string }[];
  /** An empty folder to fill. Its digest is that of its files' names and bytes. */
  output(name: string): string;
  /** Deleted after the attempt. */
  scratch: string;
  /** This attempt's own folder, and those of earlier attempts at steps that differ at most in their limits. */
  checkpoints: { own: string; earlier: string[] };
  /** Lends the store's folder for what is fetched from an address. */
  withDownloadFolder<Result>(url: string, use: DownloadUse<Result>): Promise<Result>;
  threads: number;
  /** "cpu" or a libtorch CUDA device such as "cuda:0". */
  device: string;
  /** Aborted when the step should save what it can and throw. Long loops must yield to the event loop to see it. */
  signal: AbortSignal;
  /** Cheap, and sent on even from a loop that never yields. */
  progress(progress: Progress): void;
  record(event: StepEvent): void;
}

/** A `UserError` fails the step at once, and the wrapper puts the step's label before its message. Others are retried. */
export interface WholeStep<Kind extends StepKind> {
  run(context: StepContext<Kind>): Promise<StepSummary>;
}

/** A step whose work divides. Shards may run side by side, and a finished one survives a crash. */
export interface ShardedStep<Kind extends StepKind> {
  /** A list gives the shards of each round. They are numbered straight through, and a round waits for the one before. */
  countShards(context: StepContext<Kind>): Promise<number | number[]>;
  /** Writes into `folder`, and not to the outputs. `earlier` has the folders of all the rounds before its own. */
  runShard(context: StepContext<Kind>, shard: number, folder: string, earlier: string[]): Promise<void>;
  /** Fills the outputs from the shards' folders, which it may link from but not change. */
  finish(context: StepContext<Kind>, folders: string[]): Promise<StepSummary>;
}

export type Step<Kind extends StepKind> = WholeStep<Kind> | ShardedStep<Kind>;
