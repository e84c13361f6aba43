// Keeps the run logs and Temporal in agreement about which runs are under way.
import { WorkflowNotFoundError } from "@temporalio/client";
import { appendToLog } from "../store/run-log.ts";
import { currentState, runsUnderWay } from "../store/run-state.ts";
import { listRuns } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { type Cluster, withClient, workflowIdOf } from "./client.ts";

function unlessNotFound(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}

/** An interrupted run waits for `kunar resume`; it must not wake up, and take the machine, when another run starts. */
export function closeInterruptedWorkflows(store: Store, cluster: Cluster): Promise<void> {
  return withClient(cluster, async ({ workflow }) => {
    for (const run of listRuns(store)) {
      if (!["interrupted", "cancelled"].includes(currentState(store, run).status)) continue;
      await workflow.getHandle(workflowIdOf(store, run.id)).terminate("Its worker stopped.").catch(unlessNotFound);
    }
  });
}

/** Also ends, in their logs, the runs whose workflows were terminated from outside Kunar. */
export async function hasOpenRuns(store: Store, cluster: Cluster): Promise<boolean> {
  for (const run of runsUnderWay(store)) {
    const description = await withClient(cluster, ({ workflow }) =>
      workflow.getHandle(workflowIdOf(store, run.id)).describe().catch(unlessNotFound),
    );
    if (description?.status.name === "RUNNING") return true;
    if (!currentState(store, run).ended) appendToLog(store, run.id, { type: "run-ended", status: "interrupted" });
  }
  return false;
}
