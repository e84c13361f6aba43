// `normalize` and `transliterate` each apply one text stage to a side's working text.
import { join } from "node:path";
import { countRows, linkShards, listParts, partName } from "../../datasets/corpus.ts";
import { addCounts, countOf, describeCounts, loadCounts, saveCounts } from "../../datasets/counts.ts";
import { rewritePart } from "../../datasets/rewrite.ts";
import { compileStage } from "../../text/pipeline.ts";
import type { ShardedStep } from "../step.ts";

function rewriteStep<Kind extends "normalize" | "transliterate">(): ShardedStep<Kind> {
  return {
    countShards: async (context) => listParts(context.input("corpus")).length,

    async runShard(context, shard, folder) {
      const { options } = context;
      const [source, target] = [options.source, options.target].map((stage) => stage && compileStage(stage));
      const rewrites = { source: source?.apply.bind(source), target: target?.apply.bind(target) };
      await rewritePart(listParts(context.input("corpus"))[shard]!, rewrites, join(folder, partName(0)));
      saveCounts(folder, addCounts([source?.counts() ?? {}, target?.counts() ?? {}]));
    },

    async finish(context, folders) {
      const corpus = context.output("corpus");
      linkShards(folders, partName(0), corpus);
      const [rows, counts] = [await countRows(corpus), loadCounts(folders)];
      const details = describeCounts(counts);
      return { text: countOf(rows, "row") + (details && ` (${details})`), rows, counts };
    },
  };
}

export const normalizeStep = rewriteStep<"normalize">();
export const transliterateStep = rewriteStep<"transliterate">();
