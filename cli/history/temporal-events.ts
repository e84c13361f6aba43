// What only Temporal saw, because no process of Kunar's lived to log it.
import type { Client } from "@temporalio/client";
import type { Run } from "../../store/runs.ts";
import type { Entry } from "./timeline.ts";

interface Search {
  run: Run;
  workflowId: string;
  /** Steps whose shards are worth reading about. Each has a history of its own, of thousands of events. */
  troubled: Set<string>;
}

type Timestamp = { seconds?: unknown; nanos?: number | null } | null | undefined;
type Failure = { message?: string | null; timeoutFailureInfo?: object | null } | null | undefined;

const timeOf = (time: Timestamp) => new Date(Number(time?.seconds) * 1000 + (time?.nanos ?? 0) / 1e6).toISOString();

export async function temporalEntries({ workflow }: Client, { run, workflowId, troubled }: Search): Promise<Entry[]> {
  const stepOf = new Map(run.steps.map(({ name, label }) => [label, name]));
  const entries: Entry[] = [];
  const add = (time: Timestamp, text: string, step?: string) =>
    entries.push({ time: timeOf(time), step, source: "temporal", text: `Temporal ${text}` });
  // Of an activity's failures Temporal keeps only the last, and those that are no timeouts are in the run's log.
  function addTimeout(time: Timestamp, activity: string, failure: Failure, attempt: number): void {
    if (!failure?.timeoutFailureInfo) return;
    const [label, shard] = activity.split(/, (?=shard \d)/) as [string, string?];
    const text = `gave up waiting for ${shard ?? "it"} (${failure.message}), and hands it out as its attempt ${attempt}`;
    add(time, text, stepOf.get(label));
  }

  const [id, prefix] = [workflowId, `${workflowId}/`].map((text) => JSON.stringify(text));
  for await (const execution of workflow.list({ query: `WorkflowId = ${id} OR WorkflowId STARTS_WITH ${prefix}` })) {
    const step = execution.workflowId.slice(workflowId.length).split("/")[1];
    if (step !== undefined && !troubled.has(step)) continue;
    const handle = workflow.getHandle(execution.workflowId, execution.runId);
    const activities = new Map<string, string>();
    for (const event of (await handle.fetchHistory()).events ?? []) {
      const scheduled = event.activityTaskScheduledEventAttributes;
      const started = event.activityTaskStartedEventAttributes;
      const terminated = event.workflowExecutionTerminatedEventAttributes;
      const stuck = event.workflowTaskFailedEventAttributes?.failure;
      if (scheduled) activities.set(String(event.eventId), scheduled.activityId!);
      if (started) {
        addTimeout(
          event.eventTime,
          activities.get(String(started.scheduledEventId))!,
          started.lastFailure,
          started.attempt!,
        );
      }
      if (terminated && step === undefined) add(event.eventTime, `ended the workflow: ${terminated.reason}`);
      if (stuck) add(event.eventTime, `could not advance the workflow: ${stuck.message}`, step);
    }
    if (execution.status.name !== "RUNNING") continue;
    for (const pending of (await handle.describe()).raw.pendingActivities ?? []) {
      const time = pending.lastAttemptCompleteTime ?? pending.scheduledTime;
      addTimeout(time, pending.activityId!, pending.lastFailure, pending.attempt!);
    }
  }
  return entries;
}
