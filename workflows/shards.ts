import { continueAsNew } from "@temporalio/workflow";
import type { StepOutline } from "../store/runs.ts";
import { callStep } from "./step-activity.ts";

export interface ShardsInput {
  run: string;
  step: StepOutline;
  shards: number;
  first?: number;
}

const shardsAtOnce = 64;
/** Keeps a history well inside Temporal's limit on events. */
const shardsPerHistory = 1000;

/** Runs every shard of one step, then joins them. */
export async function shardedStep(input: ShardsInput): Promise<void> {
  const { run, step, shards, first = 0 } = input;
  const request = { run, step: step.name, shards };
  const end = Math.min(shards, first + shardsPerHistory);
  let next = first;
  const takeShards = async () => {
    while (next < end) await callStep(step, { ...request, shard: next++ });
  };
  await Promise.all(Array.from({ length: shardsAtOnce }, takeShards));
  if (end < shards) return continueAsNew<typeof shardedStep>({ ...input, first: end });
  await callStep(step, request);
}
