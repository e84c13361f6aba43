import { existsSync } from "node:fs";
import { mkdtemp, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { countRows, linkParts, listParts, type Row, writeCorpus } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import {
  emptyFindings,
  type Findings,
  isLineParallel,
  type Reading,
  readAll,
  requireText,
} from "../../datasets/formats/readings.ts";
import { readingsOf } from "../../datasets/formats/registry.ts";
import { tracked } from "../../datasets/job.ts";
import { loadNote, saveNote } from "../../datasets/notes.ts";
import { publishFolder } from "../../store/disk.ts";
import type { Step, StepContext } from "../step.ts";

type Context = StepContext<"read">;

/** Small files share a shard, because each shard costs an activity. */
const bytesPerShard = 16_000_000;

/** The most that a crash costs in one pair of line-parallel files. */
export const rowsPerStretch = 300_000;

async function shardsOf({ files, options }: Context, notes: string[] = []): Promise<Reading[][]> {
  const shards: Reading[][] = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const reading of await readingsOf(files, options, (remark) => notes.push(remark))) {
    const size = reading.inputs.reduce((sum, { storedSize = 0 }) => sum + storedSize, 0);
    filled += size;
    if (filled > bytesPerShard) {
      shards.push([]);
      filled = size;
    }
    shards.at(-1)!.push(reading);
  }
  return shards;
}

/** Writes stretch after stretch, and keeps each full one as a checkpoint. Returns the parts of all. */
async function writeResumably(
  context: Context,
  shard: number,
  rowsAfter: (skipped: number) => AsyncGenerator<Row[]>,
): Promise<string[]> {
  const { own, earlier } = context.checkpoints;
  const stretches: string[] = [];
  const nextIn = (folder: string) => join(folder, `${shard}-${stretches.length}`);
  const findNext = () => earlier.map(nextIn).find(existsSync);
  for (let kept = findNext(); kept; kept = findNext()) stretches.push(kept);
  const skipped = stretches.length * rowsPerStretch;
  if (skipped > 0) context.record({ type: "resumed", message: `goes on after ${countOf(skipped, "row")}` });

  const batches = rowsAfter(skipped);
  let waiting: Row[] = [];
  async function* stretch() {
    for (let wanted = rowsPerStretch; wanted > 0; ) {
      if (waiting.length === 0) {
        const { done, value } = await batches.next();
        if (done) return;
        waiting = value;
      }
      const taken = waiting.slice(0, wanted);
      waiting = waiting.slice(wanted);
      wanted -= taken.length;
      yield taken;
    }
  }
  try {
    for (;;) {
      const draft = await mkdtemp(join(context.scratch, "stretch-"));
      if ((await writeCorpus(draft, stretch())) < rowsPerStretch) return [...stretches, draft].flatMap(listParts);
      await publishFolder(draft, nextIn(own));
      stretches.push(nextIn(own));
    }
  } finally {
    await batches.return(undefined);
    await removeIfEmpty(own);
  }
}

const removeIfEmpty = (folder: string) => rmdir(folder).catch(() => {});

export const readStep: Step<"read"> = {
  countShards: async (context) => (await shardsOf(context)).length,

  async runShard(context, shard, folder) {
    const readings = (await shardsOf(context))[shard]!;
    const findings = emptyFindings();
    const rowsAfter = (skipped: number) => tracked(context, readAll(readings, context.options, findings, skipped));
    if (readings.length === 1 && (await isLineParallel(readings[0]!, context.options))) {
      linkParts(await writeResumably(context, shard, rowsAfter), folder);
    } else await writeCorpus(folder, rowsAfter(0));
    saveNote(folder, "findings", findings);
  },

  async finish(context, folders) {
    const findings = folders.map((folder) => loadNote<Findings>(folder, "findings"));
    const notes: string[] = [];
    const readings = (await shardsOf(context, notes)).flat();
    notes.push(...(await requireText(findings, readings, context.options)));
    const corpus = context.output("corpus");
    linkParts(folders.flatMap(listParts), corpus);
    const rows = await countRows(corpus);

    // Stretches stay, since a crash may still come before publishing. They are links to the output, and take no space.
    const { own } = context.checkpoints;
    for (const folder of [own, dirname(own)]) await removeIfEmpty(folder);
    const text = [`${countOf(rows, "row")} from ${countOf(context.files.length, "file")}`, ...notes].join("; ");
    return { text, rows, untranslatedFiles: findings.flatMap(({ lacking }) => lacking) };
  },
};
