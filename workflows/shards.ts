import { continueAsNew } from "@temporalio/workflow";
import { callStep, type QueuedStep } from "./step-activity.ts";

export interface ShardsInput {
  run: string;
  step: QueuedStep;
  silenceMs: number;
  shards: number;
  roundStarts?: number[];
  cores?: number;
  first?: number;
}

/** Enough to keep the cores fed. A shard that waits for one still holds a lease and heartbeats. */
const shardsPerCore = 4;
const mostShardsAtOnce = 256;
/** Keeps a history well inside Temporal's limit on events. */
const shardsPerHistory = 1000;

/** Runs every shard of one step, round by round, then joins them. */
export async function shardedStep(input: ShardsInput): Promise<void> {
  const { run, step, silenceMs, shards, roundStarts = [], cores = 1, first = 0 } = input;
  const shardsAtOnce = Math.min(mostShardsAtOnce, shardsPerCore * cores);
  const request = { run, step: step.name, shards };
  const end = Math.min(shards, first + shardsPerHistory);
  for (let next = first; next < end; ) {
    const stop = Math.min(end, ...roundStarts.filter((start) => start > next));
    const takeShards = async () => {
      while (next < stop) await callStep(step, { ...request, shard: next++ }, silenceMs);
    };
    await Promise.all(Array.from({ length: shardsAtOnce }, takeShards));
  }
  if (end < shards) return continueAsNew<typeof shardedStep>({ ...input, first: end });
  await callStep(step, request, silenceMs);
}
