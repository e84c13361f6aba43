import { UserError } from "../plan/errors.ts";
import { stopTrackers } from "../report/mlflow/trackers.ts";
import { currentState } from "../store/run-state.ts";
import { findRun } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import { cancelRun, stopEverything } from "../workers/control.ts";
import { type OutputOptions, printResult } from "./output.ts";
import { headline, reportOn } from "./run-report.ts";

export async function cancelCommand(reference: string | undefined, options: OutputOptions): Promise<void> {
  const store = new Store();
  const run = findRun(store, reference);
  const { status } = currentState(store, run);
  if (status === "completed" || status === "failed") {
    throw new UserError(`${run.id} has already ${status}, so there is nothing to cancel.`);
  }
  await cancelRun(store, run);
  const result = reportOn(store, run);
  printResult(options, result, () => headline(result));
}

export async function stopCommand(options: OutputOptions): Promise<void> {
  const runs = await stopEverything(new Store());
  await stopTrackers(new Store());
  const interrupted = (runs ?? []).map(({ id }) => id);
  printResult(options, { stopped: runs !== undefined, interrupted }, () =>
    [
      runs ? "The worker has stopped." : "Nothing was running.",
      ...interrupted.map((id) => `Go on with: kunar resume ${id}`),
    ].join("\n"),
  );
}
