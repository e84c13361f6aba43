import { linkParts, listParts, writeCorpus } from "../../datasets/corpus.ts";
import { countOf, describeCounts, loadCounts, saveCounts, sumOf } from "../../datasets/counts.ts";
import { tracked } from "../../datasets/job.ts";
import type { Step } from "../step.ts";
import { archiveReader } from "./opus-archive.ts";

/** A shard is one of OPUS's corpora. */
export const opusStep: Step<"opus"> = {
  countShards: async ({ options }) => options.archives!.length,

  async runShard(context, shard, folder) {
    const archive = context.options.archives![shard]!;
    const reader = archiveReader({
      archive,
      languages: context.options,
      command: "kunar resume",
      onRetry: (message) => context.record({ type: "retry", message }),
      use: async (rows) => saveCounts(folder, { [archive.corpus]: await writeCorpus(folder, tracked(context, rows)) }),
    });
    await context.withDownloadFolder(archive.url, reader);
  },

  async finish(context, folders) {
    linkParts(folders.flatMap(listParts), context.output("corpus"));
    const byCorpus = loadCounts(folders);
    const rows = sumOf(byCorpus);
    const text = `${countOf(rows, "row")} (${describeCounts(byCorpus, 3)})`;
    return { text, rows, byCorpus, versions: context.options.corpora };
  },
};
