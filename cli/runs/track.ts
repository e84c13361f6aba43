import { countOf } from "../../datasets/counts.ts";
import { PassingFailure } from "../../datasets/http.ts";
import { UserError } from "../../plan/errors.ts";
import { followAndSend, type News } from "../../report/mlflow/follow.ts";
import { type Receipt, sendRun } from "../../report/mlflow/send.ts";
import { chosenServer } from "../../report/mlflow/server.ts";
import { findRun, listRuns, type Run } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { type OutputOptions, printResult, report } from "../output.ts";
import { reportNotAccepted } from "./background-tracking.ts";

interface TrackOptions extends OutputOptions {
  all?: boolean;
  follow?: boolean;
}

export async function trackCommand(reference: string | undefined, options: TrackOptions): Promise<void> {
  const server = chosenServer();
  if (!server)
    throw new UserError("Name an MLflow server first, as in: export MLFLOW_TRACKING_URI=http://localhost:5000");
  if (options.all && reference !== undefined) throw new UserError("Give either a run or --all.");
  const store = new Store();
  const named = findRun(store, reference);

  const follow = async (run: Run) => {
    const added = { runs: 0, params: 0, metrics: 0 };
    let lastLine: string | undefined;
    const onNews = ({ receipt, problem }: News) => {
      for (const kind of ["runs", "params", "metrics"] as const) added[kind] += receipt?.added[kind] ?? 0;
      const line = problem ?? `Following ${run.id} at ${receipt.url}`;
      if (line !== lastLine) report(line);
      lastLine = line;
    };
    return { ...(await followAndSend(store, run, server, { onNews })), added };
  };

  const receipts: Receipt[] = [];
  for (const run of options.all ? listRuns(store).reverse() : [named]) {
    const sending = options.follow ? follow(run) : sendRun(store, run, server);
    receipts.push(await sending.catch(explainOutage));
  }
  if (receipts.some(({ report }) => report === "not accepted")) report(reportNotAccepted);
  printResult(options, receipts, () => receipts.map(describe));
}

function explainOutage(error: unknown): never {
  if (!(error instanceof PassingFailure)) throw error;
  throw new UserError(`${error.message} Nothing is lost: try again later, or add --follow to wait for it.`);
}

function describe({ run, url, added: { runs, params, metrics } }: Receipt): string {
  const counts = `${countOf(runs, "run")}, ${countOf(params, "parameter")} and ${countOf(metrics, "value")} added`;
  return `${run}: ${runs + params + metrics > 0 ? counts : "up to date"}. ${url}`;
}
