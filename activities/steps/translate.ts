import { existsSync } from "node:fs";
import { join } from "node:path";
import { countRows, linkParts, listParts, type Row, readAllRows } from "../../datasets/corpus.ts";
import { countOf } from "../../datasets/counts.ts";
import { writeTable } from "../../datasets/parquet.ts";
import { isExported } from "../../model/exporting/exported-model.ts";
import { loadTranslator } from "../../model/translating/exported-translator.ts";
import { taggedOriginal } from "../../model/translating/prepare.ts";
import { loadTorchTranslator } from "../../model/translating/torch-translator.ts";
import type { Step, StepContext } from "../step.ts";
import { rememberLast } from "./remember.ts";
import { translationColumns } from "./translation-columns.ts";

/**
 * Few enough that a crash costs minutes and that a test set spreads over cores, and enough to be worth loading a model
 * for. It must not follow from the machine, or the output would.
 */
const rowsPerShard = (total: number) => Math.min(5000, Math.max(500, Math.ceil(total / 16)));

interface Shard {
  part: string;
  first: number;
  size: number;
  /** Says which rows it holds, so that a shard that was cut otherwise is never taken for it. */
  file: string;
}

/** A row is a unit like those that the model learnt from, so it is split into sentences only on request. */
const NEVER = Number.MAX_SAFE_INTEGER;

const rememberShards = rememberLast<Shard[]>();
const rememberPart = rememberLast<Pick<Row, "source" | "originalSource">[]>();

export const translateStep: Step<"translate"> = {
  countShards: async ({ input }) => (await shardsOf(input("corpus"))).length,

  async runShard(context, index, folder) {
    await translateShard(context, (await shardsOf(context.input("corpus")))[index]!, folder);
  },

  async finish(context, folders) {
    const paths: string[] = [];
    for (const [index, shard] of (await shardsOf(context.input("corpus"))).entries()) {
      const kept = join(folders[index] ?? context.scratch, shard.file);
      paths.push(existsSync(kept) ? kept : await translateShard(context, shard, context.scratch));
    }
    linkParts(paths, context.output("translations"));
    const rows = await countRows(context.output("translations"));
    return { text: countOf(rows, "translation"), rows };
  },
};

const shardsOf = (corpus: string) => rememberShards(corpus, () => cutIntoShards(corpus));

async function cutIntoShards(corpus: string): Promise<Shard[]> {
  const size = rowsPerShard(await countRows(corpus));
  const shards: Shard[] = [];
  for (const [index, part] of listParts(corpus).entries()) {
    const rows = Math.max(1, await countRows(part));
    for (let first = 0; first < rows; first += size) {
      shards.push({ part, first, size, file: `${index}-${first}-${first + size}.parquet` });
    }
  }
  return shards;
}

async function translateShard(context: StepContext<"translate">, { part, first, size, file }: Shard, folder: string) {
  const { inputs, options, device, threads, signal, progress } = context;
  const own = (await rememberPart(part, () => readAllRows([part], ["source", "originalSource"]))).slice(
    first,
    first + size,
  );
  const total = own.length;
  const onProgress = (share: number) => progress({ done: Math.round(share * total), total, unit: "rows" });
  const models = inputs("model");
  const translator = isExported(models[0]!)
    ? await loadTranslator(models[0]!, { threads })
    : loadTorchTranslator(models, { device });
  const control = { ...options, splitOver: options.splitOver ?? NEVER, signal, onProgress };
  const sources = own.map((row) => taggedOriginal(row, translator.tags));
  const lists = await translator.candidates(sources, control).finally(translator.free);
  const rows = lists.flatMap((list, index) =>
    list.map(({ text, score }, rank) => ({
      source: own[index]!.originalSource,
      translation: text,
      score,
      rank: rank + 1,
    })),
  );
  await writeTable(join(folder, file), translationColumns, rows);
  return join(folder, file);
}
