import { listParts, mapRows } from "../datasets/corpus.ts";
import { type Entry, readEntries } from "../datasets/dictionary/entries.ts";
import { dividePart, linkOutput, summarizeKept } from "../datasets/divide.ts";
import { textColumns } from "../datasets/fold.ts";
import { Glossary } from "../evaluation/terms/glossary.ts";
import { rememberLast } from "./remember.ts";
import type { Step } from "./step.ts";

const rememberGlossary = rememberLast<Glossary<Entry>>();
const dropped = { reason: "withheld term" };

export const withholdStep: Step<"withhold"> = {
  countShards: async ({ input }) => listParts(input("corpus")).length,

  async runShard({ input, options: { reversed } }, shard, folder) {
    const glossary = await rememberGlossary(
      `${input("dictionary")} ${reversed}`,
      async () => new Glossary(await readEntries(input("dictionary")), reversed),
    );
    const part = listParts(input("corpus"))[shard]!;
    const holdsTerm = await mapRows(part, textColumns, (row) => glossary.onEitherSide(row).length > 0);
    await dividePart(
      part,
      holdsTerm.map((holds) => (holds ? dropped : "corpus")),
      folder,
    );
  },

  async finish({ output }, folders) {
    for (const name of ["corpus", "dropped"] as const) linkOutput(folders, name, output(name));
    return summarizeKept(folders);
  },
};
