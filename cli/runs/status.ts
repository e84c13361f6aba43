import { currentState } from "../../store/run-state.ts";
import { findRun, listRuns } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { localTime, paragraphs, table } from "../format.ts";
import { type OutputOptions, printResult } from "../output.ts";
import { comparisonBlocks, failuresOf, goneResults, headline, reportOn } from "./run-report.ts";
import { stepTable } from "./step-table.ts";

export function statusCommand(reference: string | undefined, options: OutputOptions): void {
  const store = new Store();
  const result = reportOn(store, findRun(store, reference));
  const ui = result.worker?.server?.ui;
  printResult(options, result, () =>
    paragraphs([
      [headline(result), ...(ui ? [`Temporal's UI: ${ui}`] : [])],
      stepTable(result.steps),
      failuresOf(result),
      goneResults(result),
      ...comparisonBlocks(result),
    ]),
  );
}

export function runsCommand(options: OutputOptions): void {
  const store = new Store();
  const runs = listRuns(store).map((run) => {
    const { status, steps, waitingFor } = currentState(store, run);
    const { id, experiment, parameters, submitted } = run;
    const finishedSteps = steps.filter((step) => step.status === "completed").length;
    return { run: id, experiment, parameters, status, waitingFor, submitted, finishedSteps, totalSteps: steps.length };
  });
  const rows = runs.map((run) => [
    run.run,
    run.status + (run.waitingFor.length > 0 ? ` (no worker for ${run.waitingFor.join(", ")})` : ""),
    `${run.finishedSteps}/${run.totalSteps}`,
    localTime(run.submitted).slice(0, -3),
    Object.entries(run.parameters)
      .map(([name, value]) => `${name}=${value}`)
      .join(" "),
  ]);
  printResult(options, runs, () =>
    runs.length === 0
      ? `There are no runs in ${store.home}.`
      : table([["Run", "Status", "Steps", "Submitted", "Parameters"], ...rows]).join("\n"),
  );
}
