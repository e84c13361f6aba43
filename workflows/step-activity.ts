import { ActivityCancellationType, proxyActivities, workflowInfo } from "@temporalio/workflow";
import type { StepActivities } from "../activities/activities.ts";
import type { StepReply, StepRequest } from "../activities/job.ts";
import type { StepOutline } from "../store/runs.ts";
import type { Queue } from "../store/workers.ts";

export interface QueuedStep extends StepOutline {
  queue: Queue;
}

export function callStep(
  { kind, label, queue }: QueuedStep,
  request: StepRequest,
  silenceMs: number,
): Promise<StepReply> {
  const title = request.shard === undefined ? label : `${label}, shard ${request.shard + 1} of ${request.shards}`;
  const activities = proxyActivities<StepActivities>({
    taskQueue: `${workflowInfo().taskQueue}-${queue}`,
    activityId: title,
    summary: title,
    // A training may take weeks. It is the heartbeat that tells a dead worker.
    startToCloseTimeout: "365 days",
    heartbeatTimeout: silenceMs,
    // No limit on attempts: the activity gives up by itself, since only it can tell whether they make progress.
    retry: { initialInterval: "500 milliseconds", maximumInterval: "5 seconds" },
    // A cancelled training saves a checkpoint first.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  });
  return activities[kind](request);
}
