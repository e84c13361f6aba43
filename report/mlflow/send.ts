// Brings MLflow up to date with a run. What has been sent is asked of the server and noted nowhere else, so a sender
// may die at any moment, and a store may be moved to a machine that has a network.
import { digestOf, digestOfText } from "../../store/digest.ts";
import { withLease } from "../../store/leases.ts";
import type { Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { gatherRun } from "../data/gather.ts";
import { type RunRecord, readRecord } from "../data/record.ts";
import { drawPage } from "../page/page.ts";
import { Client } from "./client.ts";
import { batchesOf, batchSizes } from "./limits.ts";
import { findExperiment, findRuns, identityTags, type Pair, type RemoteRun, stepsSent, tagOf } from "./remote.ts";
import type { Server } from "./server.ts";
import { type Metric, type RunView, viewOf } from "./view.ts";

export interface Receipt {
  run: string;
  /** The status that was sent. */
  status: RunRecord["status"];
  /** Of the parent run, in MLflow's UI. */
  url: string;
  /** What this sending added. */
  added: { runs: number; params: number; metrics: number };
  /** It is sent when the run is not running, and only to a server that keeps artifacts itself. */
  report: "sent" | "later" | "not accepted";
}

/** The digests of what a run has been given in full. Each is written after what it stands for. */
const marks = { view: "kunar.sent", report: "kunar.report" };

const pairsOf = (texts: Record<string, string>): Pair[] =>
  Object.entries(texts).map(([key, value]) => ({ key, value }));

export function sendRun(store: Store, run: Run, server: Server): Promise<Receipt> {
  return withLease(store, `mlflow-${run.id}`, ({ lost }) =>
    sendRecord(new Client(server, lost), readRecord(store, run)),
  );
}

async function sendRecord(client: Client, record: RunRecord): Promise<Receipt> {
  const { store, run, status } = record;
  // A hash, because it goes into a search filter.
  const identity = digestOf([store.id, run.id, run.planDigest]).slice(0, 32);
  const experiment = await findExperiment(client, run.experiment);
  const existing = await findRuns(client, experiment, identity);
  const added = { runs: 0, params: 0, metrics: 0 };

  async function provide({ id, name, started }: RunView, tags: Record<string, string> = {}): Promise<RemoteRun> {
    if (existing.has(id)) return existing.get(id)!;
    added.runs++;
    const own = { [identityTags.run]: identity, [identityTags.part]: id, "kunar.run": run.id, "mlflow.runName": name };
    const request = {
      experiment_id: experiment,
      run_name: name,
      start_time: started,
      tags: pairsOf({ ...own, ...tags }),
    };
    return (await client.post<{ run: RemoteRun }>("runs/create", request)).run;
  }

  const view = viewOf(record);
  const parent = await provide(view.parent);
  const nesting = { "mlflow.parentRunId": parent.info.run_id };
  for (const child of view.children) {
    await update(client, await provide(child, nesting), { ...child, tags: { ...child.tags, ...nesting } }, added);
  }
  await update(client, parent, view.parent, added);
  return {
    run: run.id,
    status,
    url: `${client.server.address}/#/experiments/${experiment}/runs/${parent.info.run_id}`,
    added,
    report: status === "running" ? "later" : await sendReport(client, parent, record),
  };
}

async function update(client: Client, remote: RemoteRun, view: RunView, added: Receipt["added"]): Promise<void> {
  const digest = digestOf(view);
  if (tagOf(remote, marks.view) === digest && remote.info.status === view.status) return;
  const { run_id } = remote.info;
  // MLflow refuses a new value for a parameter, so the first stays.
  const known = new Set(remote.data?.params?.map(({ key }) => key));
  const params = pairsOf(view.params).filter(({ key }) => !known.has(key));
  const metrics = await missingMetrics(client, remote, view);
  const tags = pairsOf(view.tags).filter(({ key, value }) => tagOf(remote, key) !== value);
  for (const [kind, items] of Object.entries({ params, metrics, tags })) {
    for (const batch of batchesOf<Pair | Metric>(items, batchSizes[kind as keyof typeof batchSizes])) {
      await client.post("runs/log-batch", { run_id, [kind]: batch });
    }
  }
  if (view.status !== "FAILED" && tagOf(remote, "kunar.error") !== undefined) {
    await client.post("runs/delete-tag", { run_id, key: "kunar.error" });
  }
  await client.post("runs/update", { run_id, status: view.status, end_time: view.ended });
  await client.post("runs/set-tag", { run_id, key: marks.view, value: digest });
  added.params += params.length;
  added.metrics += metrics.length;
}

async function missingMetrics(client: Client, remote: RemoteRun, { scores, curve }: RunView): Promise<Metric[]> {
  const latest = new Map(remote.data?.metrics?.map((metric) => [metric.key, metric]));
  const points = (await curve?.points()) ?? [];
  const histories = new Map<string, Set<number>>();
  for (const key of new Set(points.map(({ key }) => key))) {
    if (curve!.whole && latest.has(key)) histories.set(key, await stepsSent(client, remote, key));
  }
  // Live points go in order, so the latest tells how far they have come.
  const isSent = ({ key, step }: Metric) =>
    histories.get(key)?.has(step) ?? step <= Number(latest.get(key)?.step ?? -1);
  const isNews = ({ key, value, timestamp }: Metric) =>
    value !== latest.get(key)?.value && timestamp > Number(latest.get(key)?.timestamp ?? -1);
  return [...points.filter((point) => !isSent(point)), ...scores.filter(isNews)];
}

async function sendReport(client: Client, parent: RemoteRun, record: RunRecord): Promise<Receipt["report"]> {
  const page = drawPage(await gatherRun(record));
  const digest = digestOfText(page);
  if (tagOf(parent, marks.report) === digest) return "sent";
  if (!(await client.upload(parent.info.artifact_uri, "report.html", page))) return "not accepted";
  await client.post("runs/set-tag", { run_id: parent.info.run_id, key: marks.report, value: digest });
  return "sent";
}
