import { continueAsNew } from "@temporalio/workflow";
import type { StepOutline } from "../store/runs.ts";
import { callStep } from "./step-activity.ts";

export interface ShardsInput {
  run: string;
  step: StepOutline;
  shards: number;
  roundStarts?: number[];
  first?: number;
}

const shardsAtOnce = 64;
/** Keeps a history well inside Temporal's limit on events. */
const shardsPerHistory = 1000;

/** Runs every shard of one step, round by round, then joins them. */
export async function shardedStep(input: ShardsInput): Promise<void> {
  const { run, step, shards, roundStarts = [], first = 0 } = input;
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
