import { join } from "node:path";
import { countOf, formatPercent } from "../../datasets/counts.ts";
import { wordsFoundIn } from "../../datasets/loanwords.ts";
import { loadNote, saveNote } from "../../datasets/notes.ts";
import { writeTable } from "../../datasets/parquet.ts";
import type { Step } from "../step.ts";
import { childWords } from "./child-words.ts";
import { partsIn } from "./part-by-part.ts";

const columns = { parent: "text", types: "real", tokens: "real", sharedWords: "integer", examples: "text" } as const;
const examplesShown = 12;

export const overlapStep: Step<"overlap"> = {
  countShards: async (context) => partsIn(context.inputs("candidates")).length,

  async runShard(context, shard, folder) {
    const words = await childWords(context.input("child"));
    saveNote(folder, "found", await wordsFoundIn(partsIn(context.inputs("candidates"))[shard]!.path, words));
  },

  async finish(context, folders) {
    const [words, parts] = [await childWords(context.input("child")), partsIn(context.inputs("candidates"))];
    const tokensOf = (some: Iterable<string>) => [...some].reduce((sum, word) => sum + words.get(word)!, 0);
    const ranking = context.options.names
      .map((parent, candidate) => {
        const own = folders.filter((_, shard) => parts[shard]!.input === candidate);
        const shared = new Set(own.flatMap((folder) => loadNote<string[]>(folder, "found")));
        // Short words are mostly alike by chance.
        const telling = [...shared].filter(({ length }) => length > 4).sort((a, b) => words.get(b)! - words.get(a)!);
        return {
          parent,
          types: shared.size / words.size,
          tokens: tokensOf(shared) / tokensOf(words.keys()),
          sharedWords: shared.size,
          examples: telling.slice(0, examplesShown).join(" "),
        };
      })
      .sort((a, b) => b.types - a.types);
    await writeTable(join(context.output("overlap"), "overlap.parquet"), columns, ranking);
    const shares = ranking.map(
      ({ parent, types, tokens }) => `${parent} has ${formatPercent(types)} (${formatPercent(tokens)} of tokens)`,
    );
    return { text: `of ${countOf(words.size, "word type")}, ${shares.join(", ")}`, words: words.size, ranking };
  },
};
