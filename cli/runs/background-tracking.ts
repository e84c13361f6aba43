// What `run` and `resume` do about MLflow. Nothing here can fail a run, or hold it up for more than a few seconds.
import { chosenServer } from "../../report/mlflow/server.ts";
import { startTracker, stopTrackers, type Tracker, trackerLogPath } from "../../report/mlflow/trackers.ts";
import { currentState } from "../../store/run-state.ts";
import type { Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { becomesTrue } from "../../workers/detached.ts";
import { report } from "../output.ts";

const [firstNewsMs, lastNewsMs] = [3000, 5000];

export const reportNotAccepted =
  "The report was not sent, because this MLflow experiment keeps its artifacts elsewhere than with the server. " +
  "Write it with: kunar report";

/**
 * Has a run that was just started sent to MLflow in the background, if the user has named a server. Returns what to
 * call as the command ends; after a `foreground` run, that leaves no process behind.
 */
export async function trackRun(store: Store, run: Run, foreground: boolean): Promise<() => Promise<void>> {
  const tracker = tryToStart(store, run);
  if (!tracker) return async () => {};
  const told = new Set<string>();
  const tell = () => {
    const { receipt, problem } = tracker.news ?? {};
    const lines = [
      receipt && `MLflow: ${receipt.url}`,
      receipt?.report === "not accepted" && reportNotAccepted,
      problem,
    ];
    for (const line of lines) if (line && !told.has(line) && told.add(line)) report(line);
  };
  await becomesTrue(() => tracker.news !== undefined || tracker.hasEnded, firstNewsMs);
  tell();

  return async () => {
    const { status } = currentState(store, run);
    const isSent = () => tracker.news?.receipt?.status === status;
    const isSettled = () => isSent() || tracker.news?.problem !== undefined || tracker.hasEnded;
    if (foreground) await stopTrackers(store, run.id);
    else if (status !== "running") await becomesTrue(isSettled, lastNewsMs);
    tell();
    if (isSent()) return;
    const background = foreground || tracker.hasEnded ? "" : ` Kunar goes on trying (see ${trackerLogPath(store)}).`;
    report(`MLflow does not have all of ${run.id} yet.${background} To send the rest yourself: kunar track ${run.id}`);
  };
}

function tryToStart(store: Store, run: Run): Tracker | undefined {
  try {
    return chosenServer() && startTracker(store, run.id);
  } catch (error) {
    report(`${run.id} is not sent to MLflow. ${(error as Error).message}`);
    return undefined;
  }
}
