import { join } from "node:path";
import { countRows, linkShards, listParts, partName } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import { nameCorpus } from "../datasets/rewrite.ts";
import type { Step, StepContext } from "./step.ts";

const namedParts = ({ inputs, options }: StepContext<"concat">) =>
  inputs("corpora").flatMap((corpus, index) =>
    listParts(corpus).map((path) => ({ path, name: options.names[index]! })),
  );

export const concatStep: Step<"concat"> = {
  countShards: async (context) => namedParts(context).length,

  runShard(context, shard, folder) {
    const { path, name } = namedParts(context)[shard]!;
    return nameCorpus(path, name, join(folder, partName(0)));
  },

  async finish({ output }, folders) {
    linkShards(folders, partName(0), output("corpus"));
    const rows = await countRows(output("corpus"));
    return { text: countOf(rows, "row"), rows };
  },
};
