import { listParts, mapRows } from "../../datasets/corpus.ts";
import { dividePart, linkOutput, packOutput, summarizeKept, type Verdict } from "../../datasets/divide.ts";
import { type Cut, findCut, rankOf } from "../../datasets/loanwords.ts";
import { loadNote, loadNumbers, saveNote, saveNumbers } from "../../datasets/notes.ts";
import type { Step } from "../step.ts";
import { childWords } from "./child-words.ts";

const [unshared, surplus] = [{ reason: "no-shared-word" }, { reason: "not-sampled" }];

/** Ranks each part's rows, finds where to cut, and then divides each part. */
export const sharingWordsStep: Step<"sharingWords"> = {
  async countShards({ input }) {
    const { length } = listParts(input("corpus"));
    return length === 0 ? 0 : [length, 1, length];
  },

  async runShard({ input, options: { size = Infinity, prefer, seed } }, shard, folder, earlier) {
    const parts = listParts(input("corpus"));
    if (shard < parts.length) {
      const words = await childWords(input("child"));
      const ranks = await mapRows(parts[shard]!, ["source"], ({ source }, row) =>
        rankOf(source, words, prefer, seed, shard, row),
      );
      return saveNumbers(folder, "ranks", Uint32Array.from(ranks));
    }
    const loaders = parts.map((_, part) => () => loadNumbers(earlier[part]!, "ranks"));
    if (shard === parts.length) return saveNote(folder, "cut", findCut(loaders, size));

    const part = shard - parts.length - 1;
    const cut = loadNote<Cut>(earlier[parts.length]!, "cut");
    let ties = cut.ties[part]!;
    const verdicts = Array.from(loaders[part]!(), (rank): Verdict => {
      if (rank === 0) return unshared;
      return rank > cut.rank || (rank === cut.rank && ties-- > 0) ? "corpus" : surplus;
    });
    await dividePart(parts[part]!, verdicts, folder);
  },

  async finish({ input, output }, folders) {
    const divided = folders.slice(listParts(input("corpus")).length + 1);
    await packOutput(divided, "corpus", output("corpus"));
    linkOutput(divided, "dropped", output("dropped"));
    return summarizeKept(divided);
  },
};
