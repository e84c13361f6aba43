import { rm } from "node:fs/promises";
import { linkParts, listParts, writeCorpus } from "../datasets/corpus.ts";
import { countOf, describeCounts, loadCounts, saveCounts } from "../datasets/counts.ts";
import { tracked } from "../datasets/job.ts";
import { download } from "../datasets/opus/download.ts";
import { readMoses } from "../datasets/opus/moses.ts";
import { isUserError, UserError } from "../plan/errors.ts";
import type { Step } from "./step.ts";

/** A shard is one of OPUS's corpora. */
export const opusStep: Step<"opus"> = {
  countShards: async ({ options }) => options.archives!.length,

  async runShard(context, shard, folder) {
    const archive = context.options.archives![shard]!;
    const { corpus, version, url } = archive;
    const remedy = `Try again with kunar resume, or leave it out with exclude: [${JSON.stringify(corpus)}].`;
    const blame = (error: unknown, problem: string) =>
      isUserError(error)
        ? new UserError(`${corpus} ${version} ${problem}: ${error.message.replace(/\.$/, "")}. ${remedy}`)
        : error;
    const onRetry = (cause: string) => context.record({ type: "retry", message: `${corpus}: ${cause}` });

    await context.withDownloadFolder(url, async (downloads, signal) => {
      const path = await download(url, downloads, { signal, onRetry }).catch((error) => {
        throw blame(error, `could not be downloaded from ${url}`);
      });
      try {
        const rows = await writeCorpus(folder, tracked(context, readMoses(path, archive, context.options)));
        await saveCounts(folder, { [corpus]: rows });
      } catch (error) {
        // OPUS gives no checksum, so the damage may have been done on the way.
        if (isUserError(error)) await rm(path);
        throw blame(error, "cannot be read");
      }
    });
  },

  async finish(context, folders) {
    linkParts(folders.flatMap(listParts), context.output("corpus"));
    const byCorpus = await loadCounts(folders);
    const rows = Object.values(byCorpus).reduce((sum, count) => sum + count, 0);
    const text = `${countOf(rows, "row")} (${describeCounts(byCorpus, 3)})`;
    return { text, rows, byCorpus, versions: context.options.corpora };
  },
};
