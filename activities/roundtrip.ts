import { listParts, mapRows } from "../datasets/corpus.ts";
import { dividePart, linkOutput, summarizeKept } from "../datasets/divide.ts";
import { chrf } from "../metrics/chrf.ts";
import { translationsOfPart } from "./part-translations.ts";
import type { Step } from "./step.ts";

const dropped = { reason: "round trip" };

export const roundtripStep: Step<"roundtrip"> = {
  countShards: async ({ input }) => listParts(input("corpus")).length,

  async runShard({ input, options }, shard, folder) {
    const part = listParts(input("corpus"))[shard]!;
    const again = await translationsOfPart(input("corpus"), part, input("translations"));
    const metric = chrf({});
    const verdicts = await mapRows(part, ["target"], ({ target }, row) =>
      metric.score(metric.statistics(again[row]!, [target])) >= options.minChrf ? "corpus" : dropped,
    );
    await dividePart(part, verdicts, folder);
  },

  async finish({ output }, folders) {
    for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, output(name));
    return summarizeKept(folders);
  },
};
