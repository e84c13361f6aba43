// What the server already has.
import { UserError } from "../../plan/errors.ts";
import { type Client, unlessRefusedAs } from "./client.ts";
import type { Metric } from "./view.ts";

export interface Pair {
  key: string;
  value: string;
}

export interface RemoteRun {
  info: { run_id: string; status: string; artifact_uri: string };
  /** `metrics` has only each key's latest. */
  data?: { tags?: Pair[]; params?: Pair[]; metrics?: Metric[] };
}

/** These two tags name an MLflow run: by the Kunar run and its store, and by its part in that. */
export const identityTags = { run: "kunar.id", part: "kunar.part" };

export const tagOf = ({ data }: RemoteRun, key: string) => data?.tags?.find((tag) => tag.key === key)?.value;

/** The id of the experiment that the user's variables choose, or else of `usualName`. One with a name is made if need be. */
export async function findExperiment(client: Client, usualName: string): Promise<string> {
  type Answer = { experiment: { experiment_id: string; name: string; lifecycle_stage: string } };
  const { id, name } = client.server.experiment;
  const experiment_name = name ?? usualName;
  const byName = () => client.get<Answer>("experiments/get-by-name", { experiment_name });
  const create = async () => {
    await client
      .post("experiments/create", { name: experiment_name })
      .catch(unlessRefusedAs("RESOURCE_ALREADY_EXISTS"));
    return byName();
  };
  const { experiment } = id
    ? await client.get<Answer>("experiments/get", { experiment_id: id })
    : ((await byName().catch(unlessRefusedAs("RESOURCE_DOES_NOT_EXIST"))) ?? (await create()));
  if (!experiment)
    throw new UserError(`${client.server.address} does not answer as MLflow. Check MLFLOW_TRACKING_URI.`);
  if (id && name && experiment.name !== name) {
    throw new UserError("MLFLOW_EXPERIMENT_ID and MLFLOW_EXPERIMENT_NAME name different experiments. Unset one.");
  }
  if (experiment.lifecycle_stage === "deleted") {
    throw new UserError(
      `The experiment "${experiment.name}" was deleted in MLflow. Restore it, or name another in MLFLOW_EXPERIMENT_NAME.`,
    );
  }
  return experiment.experiment_id;
}

async function allPages<Page>(ask: (page: { page_token?: string }) => Promise<Page & { next_page_token?: string }>) {
  const pages = [await ask({})];
  while (pages.at(-1)!.next_page_token) pages.push(await ask({ page_token: pages.at(-1)!.next_page_token }));
  return pages;
}

/**
 * By part. The server picks a run's id, so a request to create one that arrives after its sender gave up leaves a twin.
 * The fullest stays, and the others are deleted.
 */
export async function findRuns(client: Client, experiment: string, identity: string): Promise<Map<string, RemoteRun>> {
  const query = {
    experiment_ids: [experiment],
    filter: `tags."${identityTags.run}" = '${identity}'`,
    max_results: 1000,
  };
  const pages = await allPages((page) => client.post<{ runs?: RemoteRun[] }>("runs/search", { ...query, ...page }));
  const size = ({ data = {} }: RemoteRun) => Object.values(data).flat().length;
  const found = pages
    .flatMap(({ runs = [] }) => runs)
    .filter((run) => tagOf(run, identityTags.run) === identity)
    .sort((a, b) => size(b) - size(a) || a.info.run_id.localeCompare(b.info.run_id));
  const runs = new Map<string, RemoteRun>();
  for (const run of found) {
    const [part = "", { run_id }] = [tagOf(run, identityTags.part), run.info];
    if (!runs.has(part)) runs.set(part, run);
    else if (runs.get(part)!.info.run_id !== run_id) await client.post("runs/delete", { run_id });
  }
  return runs;
}

export async function stepsSent(client: Client, { info }: RemoteRun, key: string): Promise<Set<number>> {
  const query = { run_id: info.run_id, metric_key: key, max_results: "25000" };
  const pages = await allPages((page) =>
    client.get<{ metrics?: Metric[] }>("metrics/get-history", { ...query, ...page }),
  );
  return new Set(pages.flatMap(({ metrics = [] }) => metrics.map(({ step = 0 }) => Number(step))));
}
