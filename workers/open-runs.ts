// Keeps the run logs and Temporal in agreement about which runs are under way.
import { WorkflowNotFoundError } from "@temporalio/client";
import type { RunWatch, RunWatches } from "../activities/run-watch.ts";
import { tryLease } from "../store/leases.ts";
import { appendToLog } from "../store/run-log.ts";
import { currentState } from "../store/run-state.ts";
import { listRuns } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type Cluster, withClient, workflowIdOf } from "./client.ts";
import { controlLease } from "./worker-record.ts";
import { type Destination, startWorkflow } from "./workflow-start.ts";

function unlessNotFound(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}

/** A workflow that a stopped worker left would otherwise stay open, and be replayed by code that did not write it. */
export async function closeInterruptedWorkflows(store: Store, cluster: Cluster): Promise<void> {
  const broken = listRuns(store).filter((run) => !["completed", "failed"].includes(currentState(store, run).status));
  if (broken.length === 0) return;
  await withClient(cluster, async ({ workflow }) => {
    for (const { id } of broken) {
      await workflow.getHandle(workflowIdOf(store, id)).terminate("Its worker stopped.").catch(unlessNotFound);
    }
  });
}

/** Starts a workflow again that Temporal has lost, and ends a run whose workflow was closed from outside Kunar. */
export async function mendRuns(store: Store, runs: RunWatches, destination: Destination): Promise<void> {
  async function fateOf({ run, start }: RunWatch): Promise<"running" | "closed" | "lost"> {
    const description = await withClient(destination.server, ({ workflow }) =>
      workflow.getHandle(workflowIdOf(store, run)).describe().catch(unlessNotFound),
    );
    if (!description || description.memo?.start !== start?.id) return "lost";
    return description.status.name === "RUNNING" ? "running" : "closed";
  }

  for (const watch of runs.underWay()) {
    if ((await fateOf(watch)) === "running") continue;
    // A command may be starting it at this moment.
    const control = tryLease(store, controlLease);
    if (!control) return;
    try {
      const fate = await fateOf(watch.refresh());
      const { run, start, requested } = watch.refresh();
      if (!start || fate === "running") continue;
      if (fate === "lost" && !requested) await startWorkflow(store, run, destination);
      else appendToLog(store, run, { type: "run-ended", status: requested ?? "interrupted" });
    } finally {
      control.release();
    }
  }
}
