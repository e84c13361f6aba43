import { continueAsNew } from "@temporalio/workflow";
import type { StepOutline } from "../store/runs.ts";
import { callStep } from "./step-activity.ts";

export interface ShardsInput {
  run: string;
  step: StepOutline;
  shards: number;
  roundStarts?: number[];
  cores?: number;
  first?: number;
}

/** A shard that waits for a core still heartbeats, and 64 of them cost a seventh of a core. */
const shardsPerCore = 4;
const mostShardsAtOnce = 64;
/** Keeps a history well inside Temporal's limit on events. */
const shardsPerHistory = 1000;

/** Runs every shard of one step, round by round, then joins them. */
export async function shardedStep(input: ShardsInput): Promise<void> {
  const { run, step, shards, roundStarts = [], cores = 1, first = 0 } = input;
  const shardsAtOnce = Math.min(mostShardsAtOnce, shardsPerCore * cores);
  const request = { run, step: step.name, shards };
  const end = Math.min(shards, first + shardsPerHistory);
  for (let next = first; next < end; ) {
    const roundStart = roundStarts.findLast((start) => start <= next);
    const stop = Math.min(end, ...roundStarts.filter((start) => start > next));
    const takeShards = async () => {
      while (next < stop) await callStep(step, { ...request, shard: next++, roundStart });
    };
    await Promise.all(Array.from({ length: shardsAtOnce }, takeShards));
  }
  if (end < shards) return continueAsNew<typeof shardedStep>({ ...input, first: end });
  await callStep(step, request);
}
