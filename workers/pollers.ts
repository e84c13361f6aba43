// The part of a worker that talks to Temporal: one poller for workflows, and one for each queue of steps.
import { DefaultLogger, NativeConnection, Runtime, Worker, type WorkerOptions } from "@temporalio/worker";
import { type Duty, runActivities, stepActivities } from "../activities/activities.ts";
import type { Resources } from "../activities/wrapper.ts";
import type { Queue } from "../store/workers.ts";
import { type Cluster, connectionOptions, unreachable } from "./client.ts";
import { workflowBundle } from "./workflow-bundle.ts";

export interface Pollers {
  /** Rejects if polling fails for good. */
  running: Promise<unknown>;
  shutdown(): void;
}

export async function startPollers(
  cluster: Cluster,
  { taskQueue, queues }: { taskQueue: string; queues: Queue[] },
  resources: Resources,
  duty: Duty,
): Promise<Pollers> {
  Runtime.install({ logger: new DefaultLogger("WARN"), shutdownSignals: [] });
  const connection = await NativeConnection.connect(connectionOptions(cluster)).catch(() => {
    throw unreachable(cluster.address);
  });
  const create = (options: WorkerOptions) =>
    Worker.create({ connection, namespace: cluster.namespace, maxConcurrentActivityTaskPolls: 2, ...options });
  const workers = await Promise.all([
    create({
      taskQueue,
      workflowBundle: await workflowBundle(),
      activities: runActivities(resources, duty),
      // How long a workflow's next task waits for the worker that had its last, which may be dead.
      stickyQueueScheduleToStartTimeout: "2 seconds",
    }),
    ...queues.map((queue) =>
      create({
        taskQueue: `${taskQueue}-${queue}`,
        activities: stepActivities(resources, duty),
        // Steps wait for cores in the pool, where a short one need not queue behind waiting trainings.
        maxConcurrentActivityTaskExecutions: 1000,
        maxHeartbeatThrottleInterval: duty.heartbeatMs,
      }),
    ),
  ]);
  return {
    running: Promise.all(workers.map((worker) => worker.run())),
    shutdown() {
      for (const worker of workers) if (worker.getState() === "RUNNING") worker.shutdown();
    },
  };
}
