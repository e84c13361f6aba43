// Gives Temporal the part of a run that the store lacks.
import { randomUUID } from "node:crypto";
import { UserError } from "../plan/errors.ts";
import { dependenciesOf } from "../plan/plan.ts";
import { stepResolver } from "../store/resolve.ts";
import { appendToLog, type RunStart, runStarted, stepFinished } from "../store/run-log.ts";
import { readPlan } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { queueOf } from "../store/workers.ts";
import type { ExperimentInput, GraphStep } from "../workflows/experiment.ts";
import { type Cluster, withClient, workflowIdOf } from "./client.ts";

/** A step adds up to about 15 events to a history, and Temporal allows 51,200. */
const mostSteps = 3000;

export interface Destination {
  server: Cluster;
  taskQueue: string;
  silenceMs: number;
  /** Who is to work on it, for the log. */
  crew: Pick<RunStart, "worker" | "cluster">;
}

export function surveyWork(store: Store, run: string) {
  const plan = readPlan(store, run);
  const resolve = stepResolver(store, plan);
  const cached = plan.steps.flatMap(({ name }) => {
    const { artifact } = resolve(name);
    return artifact ? [stepFinished(name, artifact, true)] : [];
  });
  const isToDo = (name: string) => !resolve(name).artifact;
  const steps = plan.steps
    .filter(({ name }) => isToDo(name))
    .map((step): GraphStep => {
      const { name, label, kind } = step;
      return { name, label, kind, queue: queueOf(kind), needs: dependenciesOf(step).filter(isToDo) };
    });
  if (steps.length > mostSteps) {
    throw new UserError(`${run} has ${steps.length} steps to do, and a run may have ${mostSteps}. Run it in parts.`);
  }
  return { cached, steps };
}

/** The caller holds the control lease. */
export async function startWorkflow(store: Store, run: string, destination: Destination): Promise<void> {
  const { server, taskQueue, silenceMs, crew } = destination;
  const { cached, steps } = surveyWork(store, run);
  const input: ExperimentInput = { run, start: randomUUID(), silenceMs, steps };
  await withClient(server, async ({ workflow }) => {
    appendToLog(store, run, runStarted(crew.worker, { id: input.start, cluster: crew.cluster }), ...cached);
    await workflow
      .start("experiment", {
        args: [input],
        taskQueue,
        workflowId: workflowIdOf(store, run),
        workflowIdConflictPolicy: "TERMINATE_EXISTING",
        workflowTaskTimeout: Math.min(silenceMs, 10_000),
        staticSummary: run,
        // Without it, a workflow would be taken for this start's after a crash between the log and here.
        memo: { start: input.start },
      })
      .catch((error: Error) => {
        const reason = error.cause instanceof Error ? error.cause.message : error.message;
        const said = server.apiKey ? reason.replaceAll(server.apiKey, "[key]") : reason;
        throw new NotAccepted(`Temporal at ${server.address} did not accept ${run}: ${said}`);
      });
  });
}

/** The run's log says that it has started, but no workflow has. */
export class NotAccepted extends UserError {}
