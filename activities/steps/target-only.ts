import { countRows, readRows } from "../../datasets/corpus.ts";
import { formatCount } from "../../datasets/counts.ts";
import { UserError } from "../../plan/errors.ts";
import { subsetOf } from "../../text/subwords/subset.ts";
import { loadVocabulary, saveVocabulary } from "../../text/subwords/vocabulary.ts";
import type { Step } from "../step.ts";

export const targetOnlyStep: Step<"targetOnly"> = {
  async run({ input, inputs, output, progress, signal }) {
    const { source } = loadVocabulary(input("vocabulary"));
    // Monolingual text is stored as a source.
    const columns = [
      ...inputs("corpora").map((folder) => [folder, "target"] as const),
      ...inputs("targetTexts").map((folder) => [folder, "source"] as const),
    ];
    let total = 0;
    for (const [folder] of columns) total += await countRows(folder);
    if (total === 0) throw new UserError("there are no training rows to choose the target's pieces by.");

    const used = new Set<number>();
    let done = 0;
    for (const [folder, column] of columns) {
      for await (const rows of readRows(folder, [column])) {
        signal.throwIfAborted();
        for (const row of rows) for (const id of source.encode(row[column].trim())) used.add(id);
        done += rows.length;
        progress({ done, total, unit: "rows" });
      }
    }
    const target = subsetOf(source, used);
    saveVocabulary(output("vocabulary"), { source, target, shared: false });
    return {
      text: `${formatCount(source.size)} source pieces, ${formatCount(target.size)} of them for the target`,
      pieces: { source: source.size, target: target.size },
    };
  },
};
