import { UserError } from "../../plan/errors.ts";
import { stopTrackers } from "../../report/mlflow/trackers.ts";
import { currentState } from "../../store/run-state.ts";
import { findRun } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { haltRun, stopWorkers } from "../../workers/control.ts";
import { settingsForServer } from "../known-server.ts";
import { type OutputOptions, printResult } from "../output.ts";
import { headline, reportOn } from "./run-report.ts";

export async function haltCommand(
  reference: string | undefined,
  wanted: "paused" | "cancelled",
  options: OutputOptions,
): Promise<void> {
  const store = new Store();
  const run = findRun(store, reference);
  const { status } = currentState(store, run);
  if (status === "completed" || status === "failed") {
    const verb = wanted === "paused" ? "pause" : "cancel";
    throw new UserError(`${run.id} has already ${status}, so there is nothing to ${verb}.`);
  }
  // Only a cluster's credentials are wanted, and a broken configuration must not keep a run from being stopped.
  const settings = await settingsForServer().catch(() => undefined);
  await haltRun(store, run, wanted, settings);
  const result = reportOn(store, run);
  printResult(options, result, () => headline(result));
}

export async function stopCommand(options: OutputOptions): Promise<void> {
  const runs = await stopWorkers(new Store(), "all");
  await stopTrackers(new Store());
  const interrupted = (runs ?? []).map(({ id }) => id);
  printResult(options, { stopped: runs !== undefined, interrupted }, () =>
    [
      runs ? "The worker has stopped." : "Nothing was running.",
      ...interrupted.map((id) => `Go on with: kunar resume ${id}`),
    ].join("\n"),
  );
}
