import { countRows, linkParts, listParts, writeCorpus } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import { tracked } from "../datasets/job.ts";
import { readLineParallel } from "../datasets/line-parallel.ts";
import type { Step } from "./step.ts";

/** A shard is a source file and the target file that follows it. */
export const readStep: Step<"read"> = {
  countShards: async ({ files }) => files.length / 2,

  async runShard(context, shard, folder) {
    const { files } = context;
    await writeCorpus(folder, tracked(context, readLineParallel(files[2 * shard]!, files[2 * shard + 1]!)));
  },

  async finish(context, folders) {
    const corpus = context.output("corpus");
    linkParts(folders.flatMap(listParts), corpus);
    const rows = await countRows(corpus);
    return { text: `${countOf(rows, "row")} from ${countOf(context.files.length, "file")}`, rows };
  },
};
