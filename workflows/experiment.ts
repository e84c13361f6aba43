import {
  ApplicationFailure,
  CancellationScope,
  executeChild,
  proxyActivities,
  rootCause,
  TemporalFailure,
  workflowInfo,
} from "@temporalio/workflow";
import type { RunActivities, RunEnding } from "../activities/activities.ts";
import { shardedStep } from "./shards.ts";
import { callStep, type QueuedStep } from "./step-activity.ts";

export interface GraphStep extends QueuedStep {
  /** The steps of this graph that must finish first. */
  needs: string[];
}

export interface ExperimentInput {
  run: string;
  /** The id of this start in the run's log. */
  start: string;
  /** How long a worker may be silent before its steps go to another. */
  silenceMs: number;
  /** Only the steps that were not in the store already. */
  steps: GraphStep[];
}

const { endRun } = proxyActivities<RunActivities>({
  startToCloseTimeout: "10 seconds",
  retry: { maximumInterval: "10 seconds" },
});

/** For each queue, so that waiting trainings hold up no other step. Temporal allows 2,000 pending activities. */
const stepsAtOnce = 200;

/** Starts each step once those that it needs have finished. A failure stops only what depends on it. */
export async function experiment({ run, start, silenceMs, steps }: ExperimentInput): Promise<void> {
  const scope = CancellationScope.current();
  const waiting = new Set(steps);
  const running = new Map<string, Promise<void>>();
  const load = { data: 0, models: 0 };
  const finished = new Set<string>();
  const failed: string[] = [];
  const unlogged: RunEnding["unlogged"] = [];

  async function follow(step: GraphStep): Promise<void> {
    load[step.queue]++;
    try {
      await runStep(run, step, silenceMs);
      finished.add(step.name);
    } catch (error) {
      if (!(error instanceof TemporalFailure)) throw error;
      failed.push(step.label);
      if (!isLogged(error) && !scope.consideredCancelled) {
        unlogged.push({ step: step.name, message: `${step.label}: ${rootCause(error)}` });
      }
    }
    load[step.queue]--;
    running.delete(step.name);
  }

  for (;;) {
    for (const step of waiting) {
      if (scope.consideredCancelled) break;
      if (load[step.queue] >= stepsAtOnce || !step.needs.every((name) => finished.has(name))) continue;
      waiting.delete(step);
      running.set(step.name, follow(step));
    }
    if (running.size === 0) break;
    await Promise.race(running.values());
  }

  const status = finished.size === steps.length ? "completed" : scope.consideredCancelled ? "cancelled" : "failed";
  await CancellationScope.nonCancellable(() => endRun({ run, start, status, unlogged }));
  if (status === "cancelled") await scope.cancelRequested;
  if (status === "failed") throw ApplicationFailure.nonRetryable(`Failed: ${failed.join(", ")}`);
}

async function runStep(run: string, { name, label, kind, queue }: QueuedStep, silenceMs: number): Promise<void> {
  const step = { name, label, kind, queue };
  const { shards, ...layout } = await callStep(step, { run, step: name }, silenceMs);
  if (shards === undefined) return;
  // The run id keeps it apart from the child of a workflow that this one replaced, which may not have closed yet.
  const { workflowId, runId } = workflowInfo();
  await executeChild(shardedStep, {
    args: [{ ...layout, run, step, silenceMs, shards }],
    workflowId: `${workflowId}/${name}/${runId.slice(-8)}`,
    staticSummary: label,
  });
}

function isLogged(error: unknown): boolean {
  if (error instanceof ApplicationFailure) return error.type !== "unlogged";
  return error instanceof TemporalFailure && isLogged(error.cause);
}
