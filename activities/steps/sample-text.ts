// Samples the text that a vocabulary or a segmenter is learnt from.
import { countRows, listParts } from "../../datasets/corpus.ts";
import { fileList, openDatabase, parquetFiles } from "../../datasets/database.ts";
import { queryRows } from "../../datasets/parquet.ts";
import { deriveSeed, seededRandom } from "../../tensor/random.ts";
import { CorpusSample, type Pair } from "../../text/subwords/sample.ts";
import type { StepContext } from "../step.ts";

/** The characters that are sampled, over all corpora: about five million words. */
const SAMPLE_LENGTH = 32_000_000;

/** Of a larger corpus only about this many are looked at. A character that none of them has is not worth a piece. */
const MOST_ROWS = 1_000_000;

/** What each role's inputs give as pairs. Monolingual text is stored as a source, whichever side it is for. */
const COLUMNS = {
  corpora: "source, target",
  sourceTexts: "source, '' AS target",
  targetTexts: "'' AS source, source AS target",
};

interface Input {
  folder: string;
  columns: string;
  rows: number;
}

/** One sample for each input that has rows. */
export async function sampleInputs(
  context: StepContext<"subwords" | "segmenter">,
): Promise<{ rows: number; sample: CorpusSample }[]> {
  const inputs: Input[] = [];
  for (const [role, columns] of Object.entries(COLUMNS)) {
    for (const folder of context.inputs(role)) inputs.push({ folder, columns, rows: await countRows(folder) });
  }
  const total = inputs.reduce((sum, { rows }) => sum + Math.min(rows, MOST_ROWS), 0);
  let done = 0;
  const samples = [];
  for (const input of inputs) {
    const sample = new CorpusSample(SAMPLE_LENGTH / inputs.length);
    const random = seededRandom(context.options.seed, samples.length);
    for await (const pairs of readShare(input, MOST_ROWS / input.rows, context.options.seed)) {
      context.signal.throwIfAborted();
      for (const pair of pairs) sample.add(pair, random(2 ** 30));
      done = Math.min(total, done + pairs.length);
      context.progress({ done, total, unit: "rows" });
    }
    samples.push({ rows: input.rows, sample });
  }
  return samples.filter(({ rows }) => rows > 0);
}

/** Rows spread evenly over every part, by steps of the golden ratio. The others never become strings. */
export async function* readShare(
  { folder, columns }: Omit<Input, "rows">,
  share: number,
  seed: number,
): AsyncGenerator<Pair[]> {
  const limit = Math.ceil(Math.min(1, share) * 2 ** 32);
  const { database, close } = await openDatabase("");
  try {
    for (const [index, part] of listParts(folder).entries()) {
      const lot = `(file_row_number * 2654435769 + ${deriveSeed(seed, index)}) % ${2 ** 32}`;
      const query = `SELECT ${columns} FROM ${parquetFiles} WHERE ${lot} < ${limit}`;
      yield* queryRows<Pair>(database, query, { files: fileList(part) });
    }
  } finally {
    close();
  }
}
