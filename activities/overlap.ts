import { join } from "node:path";
import { listParts } from "../datasets/corpus.ts";
import { countOf } from "../datasets/counts.ts";
import { countWords, wordsFoundIn } from "../datasets/loanwords.ts";
import { loadNote, saveNote } from "../datasets/notes.ts";
import { writeTable } from "../datasets/parquet.ts";
import { UserError } from "../plan/errors.ts";
import { rememberLast } from "./remember.ts";
import type { Step, StepContext } from "./step.ts";

const remember = rememberLast<Map<string, number>>();

export const childWords = (corpus: string) =>
  remember(corpus, async () => {
    const words = await countWords(corpus);
    if (words.size === 0) throw new UserError("the child's training part has no words in its source.");
    return words;
  });

const partsOf = ({ inputs }: StepContext<"overlap">) =>
  inputs("candidates").flatMap((corpus, candidate) => listParts(corpus).map((path) => ({ path, candidate })));

const columns = { parent: "text", types: "real", tokens: "real", sharedWords: "integer", examples: "text" } as const;
const examplesShown = 12;

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

export const overlapStep: Step<"overlap"> = {
  countShards: async (context) => partsOf(context).length,

  async runShard(context, shard, folder) {
    const words = await childWords(context.input("child"));
    saveNote(folder, "found", await wordsFoundIn(partsOf(context)[shard]!.path, words));
  },

  async finish(context, folders) {
    const [words, parts] = [await childWords(context.input("child")), partsOf(context)];
    const tokensOf = (some: Iterable<string>) => [...some].reduce((sum, word) => sum + words.get(word)!, 0);
    const ranking = context.options.names
      .map((parent, candidate) => {
        const own = folders.filter((_, shard) => parts[shard]!.candidate === candidate);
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
      ({ parent, types, tokens }) => `${parent} has ${percent(types)} (${percent(tokens)} of tokens)`,
    );
    return { text: `of ${countOf(words.size, "word type")}, ${shares.join(", ")}`, words: words.size, ranking };
  },
};
