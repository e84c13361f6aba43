// What passes between the wrapper, in the worker, and the compute process that does one attempt.
import type { StepKind } from "../plan/kinds.ts";
import type { FailureCause } from "../store/run-log.ts";

/** An activity's argument. With `shards` it asks for one shard or, without `shard`, for joining them all. */
export interface StepRequest {
  run: string;
  step: string;
  shards?: number;
  shard?: number;
}

/** `shards` says that the step is not done yet, and into how many parts it divides. */
export interface StepReply {
  shards?: number;
  /** The first shard of each round after the first. */
  roundStarts?: number[];
  /** Of all the workers that can take its shards. */
  cores?: number;
}

export interface Job extends StepRequest {
  /** The first shard of this one's round. */
  roundStart?: number;
  home: string;
  key: string;
  /** The attempt's temporary folder. */
  folder: string;
  device: string;
  threads: number;
}

export interface Failure {
  cause: FailureCause;
  message: string;
  stack?: string;
}

export type JobOutcome = { reply: StepReply; failure?: undefined } | { failure: Failure };

export interface ComputeProcess {
  pid: number;
  device: string;
  threads: number;
  perform(job: Job): Promise<JobOutcome>;
}

export interface Demand {
  kind: StepKind;
  /** For a training: how many like it are to share the cores. */
  lanes?: number;
}

/** Waits for the cores or the card that a step needs, then lends a process. `signal` ends the wait, or the process. */
export type WithComputeProcess = (
  demand: Demand,
  signal: AbortSignal,
  use: (process: ComputeProcess) => Promise<JobOutcome>,
) => Promise<JobOutcome>;
