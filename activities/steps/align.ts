import { join } from "node:path";
import {
  countRows,
  type DroppedRow,
  partName,
  type Row,
  rawRow,
  readRows,
  writeCorpus,
  writeDropped,
} from "../../datasets/corpus.ts";
import { countEach, countOf } from "../../datasets/counts.ts";
import { readEntries } from "../../datasets/dictionary/entries.ts";
import { describeDropped } from "../../datasets/divide.ts";
import { alignDocuments, reasonToDrop, sentencesIn, textOf } from "../../datasets/documents/align-documents.ts";
import { readDocuments } from "../../datasets/documents/document-pairs.ts";
import { quotedList } from "../../datasets/formats/tracks.ts";
import { noticeCancelling } from "../../datasets/job.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { mostPairsLearnt, type TextPair } from "../../datasets/sentence-alignment/word-pairs.ts";
import type { Step, StepContext } from "../step.ts";

const linkColumns = {
  document: "text",
  source: "text",
  target: "text",
  confidence: "real",
  sourceLine: "integer",
  targetLine: "integer",
  outcome: "text",
} as const;

/** As it was read, since the documents have had no text steps. Of a large corpus, rows at even intervals. */
async function readPairs(corpus: string): Promise<TextPair[]> {
  const interval = Math.ceil((await countRows(corpus)) / mostPairsLearnt);
  const pairs: TextPair[] = [];
  let seen = 0;
  for await (const batch of readRows(corpus, ["originalSource", "originalTarget"])) {
    for (const row of batch)
      if (seen++ % interval === 0) pairs.push({ source: row.originalSource, target: row.originalTarget });
  }
  return pairs;
}

async function readKnown(
  { inputs }: StepContext<"align">,
  role: string,
  read: (folder: string) => Promise<TextPair[]>,
) {
  const all = async (name: string) => (await Promise.all(inputs(name).map(read))).flat();
  const reversed = (await all(`${role}Reversed`)).map(({ source, target }) => ({ source: target, target: source }));
  return [...(await all(role)), ...reversed];
}

/** One piece of work, because every document learns from all the others. */
export const alignStep: Step<"align"> = {
  async run(context) {
    const { input, output, options, progress } = context;
    const pairs = await readDocuments(input("documents"));
    const documents = await alignDocuments(pairs, options, {
      pairs: await readKnown(context, "pairs", readPairs),
      entries: await readKnown(context, "entries", readEntries),
      async onRound(share, total) {
        progress({ done: Math.round(share * total), total, unit: "rows" });
        await noticeCancelling(context);
      },
    });

    const [kept, dropped, links]: [Row[], DroppedRow[], object[]] = [[], [], []];
    for (const [index, linked] of documents.entries()) {
      const { document, origin, targetOrigin } = pairs[index]!;
      for (const link of linked.links) {
        const sentences = sentencesIn(linked, link);
        const [source, target] = [textOf(sentences.source), textOf(sentences.target)];
        const [sourceLine, targetLine] = [sentences.source, sentences.target].map(([first]) => first && first.line + 1);
        const row = {
          ...rawRow(source, target, sourceLine ? `${origin}:${sourceLine}` : `${targetOrigin}:${targetLine}`),
          document,
        };
        const reason = reasonToDrop(linked, link, options.method, options.minConfidence);
        if (reason) dropped.push({ ...row, reason });
        else kept.push(row);
        links.push({
          document,
          source,
          target,
          confidence: link.confidence,
          sourceLine,
          targetLine,
          outcome: reason ?? "kept",
        });
      }
    }
    await writeCorpus(output("corpus"), [kept]);
    const droppedPart = join(output("dropped"), partName(0));
    if (dropped.length > 0) await writeDropped(droppedPart, dropped);
    await writeTable(join(output("links"), "links.parquet"), linkColumns, links);

    const unrelated = pairs.filter((_, index) => documents[index]!.isUnrelated).map(({ document }) => document);
    const drops = { dropped: dropped.length, reasons: countEach(dropped.map(({ reason }) => reason)) };
    const result = `${countOf(kept.length, "row")} from ${countOf(pairs.length, "document pair")}, ${describeDropped(drops)}`;
    const warning = `WARNING: the two sides of ${quotedList(unrelated)} do not seem to translate each other`;
    return { text: unrelated.length > 0 ? `${warning}; ${result}` : result, rows: kept.length, ...drops, unrelated };
  },
};
