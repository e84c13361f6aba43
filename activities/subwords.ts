import { countRows, readRows } from "../datasets/corpus.ts";
import { UserError } from "../plan/errors.ts";
import { seededRandom } from "../tensor/random.ts";
import { learnTokenizer } from "../text/subwords/learn.ts";
import { CorpusSample, type Pair } from "../text/subwords/sample.ts";
import { saveVocabulary } from "../text/subwords/vocabulary.ts";
import type { Step, StepContext } from "./step.ts";

/** The characters that merges are learnt from, over all corpora: about five million words. */
const SAMPLE_LENGTH = 32_000_000;

/** Weights are whole numbers. With this as the lowest, rounding changes none by more than 0.5%. */
const LOWEST_WEIGHT = 100;

export const subwordsStep: Step<"subwords"> = {
  async run(context) {
    const { size, shared, balance } = context.options;
    const samples = (await sampleCorpora(context)).filter(({ rows }) => rows > 0);
    if (samples.length === 0) throw new UserError("there are no training rows to learn a vocabulary from.");

    const shares = samples.map((sample) => (balance ? 1 : sample.rows) / sample.size);
    const weights = shares.map((share) => Math.round((LOWEST_WEIGHT * share) / Math.min(...shares)));
    const learn = (...sides: (keyof Pair)[]) =>
      learnTokenizer(
        samples.map((sample, index) => ({ words: sample.words(sides), weight: weights[index] })),
        size,
        samples.flatMap((sample) => [...sample.characters(sides)]),
      );
    const source = shared ? learn("source", "target") : learn("source");
    const target = shared ? source : learn("target");
    saveVocabulary(context.output("vocabulary"), { source, target, shared });

    const [sourceSize, targetSize] = [source, target].map((tokenizer) => tokenizer.size.toLocaleString("en"));
    return {
      text: shared ? `${sourceSize} shared pieces` : `${sourceSize} source and ${targetSize} target pieces`,
      pieces: { source: source.size, target: target.size },
      corpora: samples.map((sample) => ({ rows: sample.rows, sampled: sample.size })),
    };
  },
};

async function sampleCorpora(context: StepContext<"subwords">): Promise<CorpusSample[]> {
  const folders = context.inputs("corpora");
  let total = 0;
  for (const folder of folders) total += await countRows(folder);
  let done = 0;
  const samples: CorpusSample[] = [];
  for (const folder of folders) {
    const sample = new CorpusSample(SAMPLE_LENGTH / folders.length);
    const random = seededRandom(context.options.seed, samples.length);
    for await (const rows of readRows(folder, ["source", "target"])) {
      context.signal.throwIfAborted();
      for (const row of rows) sample.add(row, random(2 ** 30));
      done += rows.length;
      context.progress({ done, total, unit: "rows" });
    }
    samples.push(sample);
  }
  return samples;
}
