import { countRows, listParts } from "../datasets/corpus.ts";
import { countOf, formatCount } from "../datasets/counts.ts";
import { fileList, openDatabase, parquetFiles } from "../datasets/database.ts";
import { queryRows } from "../datasets/parquet.ts";
import { UserError } from "../plan/errors.ts";
import { deriveSeed, seededRandom } from "../tensor/random.ts";
import { learnTokenizer } from "../text/subwords/learn.ts";
import { CorpusSample, type Pair } from "../text/subwords/sample.ts";
import { saveVocabulary } from "../text/subwords/vocabulary.ts";
import type { Step, StepContext } from "./step.ts";

/** The characters that merges are learnt from, over all corpora: about five million words. */
const SAMPLE_LENGTH = 32_000_000;

/** Of a larger corpus only about this many are looked at. A character that none of them has is not worth a piece. */
const MOST_ROWS = 1_000_000;

/** Weights are whole numbers. With this as the lowest, rounding changes none by more than 0.5%. */
const LOWEST_WEIGHT = 100;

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

export const subwordsStep: Step<"subwords"> = {
  async run(context) {
    const { size, shared, balance, tags } = context.options;
    const samples = (await sampleInputs(context)).filter(({ rows }) => rows > 0);
    if (samples.length === 0) throw new UserError("there are no training rows to learn a vocabulary from.");

    const shares = samples.map(({ rows, sample }) => (balance ? 1 : rows) / sample.size);
    const weights = shares.map((share) => Math.round((LOWEST_WEIGHT * share) / Math.min(...shares)));
    let inBytes = 0;
    const learn = (...sides: (keyof Pair)[]) => {
      const texts = samples.map(({ sample }, index) => ({ words: sample.words(sides), weight: weights[index] }));
      const characters = samples.flatMap(({ sample }) => [...sample.characters(sides)]);
      const tokenizer = learnTokenizer(texts, size, { characters, tags });
      inBytes += tokenizer.missingCharacters(characters.join("")).length;
      return tokenizer;
    };
    const source = shared ? learn("source", "target") : learn("source");
    const target = shared ? source : learn("target");
    saveVocabulary(context.output("vocabulary"), { source, target, shared });

    const [sourceSize, targetSize] = [source.size, target.size].map(formatCount);
    const pieces = shared ? `${sourceSize} shared pieces` : `${sourceSize} source and ${targetSize} target pieces`;
    return {
      text: pieces + (inBytes > 0 ? `; no room for ${countOf(inBytes, "rare character")}, spelt in bytes` : ""),
      pieces: { source: source.size, target: target.size },
      inBytes,
      corpora: samples.map(({ rows, sample }) => ({ rows, sampled: sample.size })),
    };
  },
};

async function sampleInputs(context: StepContext<"subwords">): Promise<{ rows: number; sample: CorpusSample }[]> {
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
  return samples;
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
