// An experiment keeps the versions that it was first given, for as long as it asks OPUS for the same thing.
import { listReleases } from "../datasets/opus/catalogue.ts";
import { chooseArchives } from "../datasets/opus/choose.ts";
import { isKind } from "../plan/plan.ts";
import type { OpusArchive, OpusOptions, OpusRequest } from "../plan/steps/opus.ts";
import { canonicalJson } from "../store/digest.ts";
import { listRuns, readPlan } from "../store/runs.ts";
import type { Store } from "../store/store.ts";

export async function pinOpus(
  store: Store,
  experiment: string,
  request: OpusRequest,
  api: string,
): Promise<OpusOptions> {
  const archives =
    earlierArchives(store, experiment, request) ?? chooseArchives(await listReleases(api, request), request);
  return { ...request, archives, corpora: Object.fromEntries(archives.map((it) => [it.corpus, it.version])) };
}

function earlierArchives(store: Store, experiment: string, request: OpusRequest): OpusArchive[] | undefined {
  for (const run of listRuns(store)) {
    if (run.experiment !== experiment || !run.steps.some(({ kind }) => kind === "opus")) continue;
    for (const step of readPlan(store, run.id).steps) {
      if (!isKind(step, "opus")) continue;
      const { archives, corpora: _, ...asked } = step.options;
      if (canonicalJson(asked) === canonicalJson(request)) return archives;
    }
  }
  return undefined;
}
