// An experiment keeps the versions that it was first given, for as long as it asks OPUS for the same thing.
import { listReleases } from "../../datasets/opus/catalogue.ts";
import { chooseArchives } from "../../datasets/opus/choose.ts";
import type { OpusArchive, OpusOptions, OpusRequest } from "../../plan/steps/opus.ts";
import { canonicalJson } from "../../store/digest.ts";
import type { Store } from "../../store/store.ts";
import { earlierSteps } from "./earlier-steps.ts";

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
  for (const { options } of earlierSteps(store, "opus", experiment)) {
    const { archives, corpora: _, ...asked } = options;
    if (canonicalJson(asked) === canonicalJson(request)) return archives;
  }
  return undefined;
}
