import { readAllRows } from "../../datasets/corpus.ts";
import { pairScoreColumns } from "../../datasets/pair-scores.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { likelihoodsOf } from "../../model/translating/likelihood.ts";
import { preparePair } from "../../model/translating/prepare.ts";
import { loadMembers } from "../../model/translating/torch-translator.ts";
import { partByPart } from "./part-by-part.ts";

export const scoreStep = partByPart<"score">(
  async ({ inputs, options, device, signal }, part, path) => {
    const rows = await readAllRows([part], ["source", "originalSource", "originalTarget"]);
    const { description, members, free } = loadMembers(inputs("model"), device);
    try {
      const pairs = rows.map(preparePair(description, options.tag));
      await writeTable(path, pairScoreColumns, await likelihoodsOf(members, description.vocabulary, pairs, signal));
    } finally {
      free();
    }
  },
  { outputName: "likelihoods" },
);
