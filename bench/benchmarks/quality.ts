// Seconds from Multi30k's raw files to a test score of 35 BLEU, with one model size on both sides and a recipe for each.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import type { Benchmark, BenchmarkContext } from "../benchmark.ts";
import { configureOpenNmt, installOpenNmt, tunedVariables } from "../opennmt.ts";
import { asWords, fromWords, tokenizerOf, writePieces } from "../pieces.ts";
import { kunar, run } from "../programs.ts";
import { readCorpusLines, readLines, writeLines } from "../sample-text.ts";

const GOAL = 35;
/** Each side is scored at these updates, until it reaches the goal. Only its last scoring is on its clock. */
const LOOKS = { first: 1500, every: 100, last: 5000 };

// All of these were chosen on the dev set.
const model = {
  layers: 2,
  width: 256,
  heads: 4,
  feedForward: 512,
  dropout: 0.1,
  labelSmoothing: 0.1,
  batchTokens: 1024,
};
const learning = { learningRate: 0.003, warmup: 300, averageOver: 100 };
/** Its embeddings start so small that sinusoids drown them, and it drops them out twice. */
const peerChanges = {
  learningRate: 0.002,
  dropout: 0,
  options: { position_encoding: false, max_relative_positions: -1 },
};

const experiment = `
  import { compare, experiment, presets, read, split, subwords, train } from "kunar";
  export default experiment("quality", { data: "", maxSteps: 1 }, ({ data, maxSteps }) => {
    const part = (name) => read(data + "/multi30k/" + name, { name, source: "de", target: "en" });
    const captions = split(part("train"), { dev: part("dev"), test: part("test") });
    const vocabulary = subwords(captions, { size: 4000 });
    const recipe = { ...presets.small, ...${JSON.stringify({ ...model, ...learning })}, validateEvery: ${LOOKS.last} };
    return compare({ model: train("model", captions, { ...recipe, vocabulary, maxSteps }) }, captions.test);
  });`;

async function ours({ folder, data, report }: Required<BenchmarkContext>) {
  writeFileSync(join(folder, "experiment.ts"), experiment);
  writeFileSync(join(folder, "temporal.config.ts"), 'export default { device: "cpu" };');
  async function trainFor(updates: number, store: string) {
    const settings = [`--set=data=${data}`, `--set=maxSteps=${updates}`];
    const { stdout, seconds } = await kunar(
      ["run", "experiment.ts", ...settings, "--foreground", "--json"],
      folder,
      store,
    );
    const { scores, steps } = JSON.parse(stdout);
    report(`Kunar, ${updates} updates: ${scores[0].bleu.toFixed(1)} BLEU, in ${seconds.toFixed(0)} s`);
    return { reached: scores[0].bleu >= GOAL, seconds, tokenizer: tokenizerOf(store, steps) };
  }
  for (let updates = LOOKS.first; updates <= LOOKS.last; updates += LOOKS.every) {
    const look = await trainFor(updates, join(folder, "search"));
    // A later look went on from a checkpoint, so it is run again from nothing.
    if (look.reached) return updates === LOOKS.first ? look : trainFor(updates, join(folder, "timed"));
  }
  throw new Error(`Kunar did not reach ${GOAL} BLEU.`);
}

async function peer({ folder, data, report }: Required<BenchmarkContext>, python: string, tokenizer: Tokenizer) {
  const linesOf = (file: string) => readCorpusLines(join(data, "multi30k", `${file}.gz`));
  writePieces(folder, tokenizer, [linesOf("train.de"), linesOf("train.en")]);
  writeLines(
    join(folder, "test.pieces"),
    linesOf("test.de").map((line) => asWords(tokenizer.encode(line))),
  );
  writeLines(join(folder, "test.en"), linesOf("test.en"));
  // Its checkpoints hold its options as objects, which PyTorch no longer loads unasked.
  const variables = { ...tunedVariables, TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD: "1" };

  async function score(updates: number) {
    const files = ["-model", `opennmt_step_${updates}.pt`, "-src", "test.pieces", "-output", "output.pieces"];
    const search = ["-beam_size", "5", "-length_penalty", "avg", "-batch_size", "64"];
    const { seconds } = await run(python, ["-m", "onmt.bin.translate", ...files, ...search], folder, variables);
    const output = readLines(join(folder, "output.pieces")).map((line) => tokenizer.decode(fromWords(line)));
    writeLines(join(folder, "output.en"), output);
    const { stdout } = await kunar(["score", "output.en", "--ref", "test.en", "--json"], folder);
    return { bleu: JSON.parse(stdout)[0].bleu as number, seconds };
  }

  const args = configureOpenNmt(
    folder,
    { ...model, dropout: peerChanges.dropout },
    {
      ...peerChanges.options,
      learning_rate: peerChanges.learningRate * Math.sqrt(model.width * learning.warmup),
      warmup_steps: learning.warmup,
      adam_beta2: 0.98,
      average_decay: 1 / learning.averageOver,
      train_steps: LOOKS.last + 1,
      save_checkpoint_steps: LOOKS.every,
      keep_checkpoint: 2,
      report_every: 1,
    },
  );
  let started = performance.now();
  const env = { ...process.env, ...variables };
  const training = spawn(python, args, { cwd: folder, env, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(training, "exit");
  try {
    for await (const line of createInterface(training.stderr)) {
      // A checkpoint is whole once the update after it is reported.
      const updates = Number(/Step +(\d+)\//.exec(line)?.[1]) - 1;
      if (!(updates >= LOOKS.first && updates % LOOKS.every === 0)) continue;
      training.kill("SIGSTOP");
      const trainedMs = performance.now() - started;
      const { bleu, seconds } = await score(updates);
      const total = trainedMs / 1000 + seconds;
      report(`OpenNMT-py, ${updates} updates: ${bleu.toFixed(1)} BLEU, in ${total.toFixed(0)} s`);
      if (bleu >= GOAL) return total;
      started = performance.now() - trainedMs;
      training.kill("SIGCONT");
    }
    return undefined;
  } finally {
    training.kill("SIGKILL");
    await ended;
  }
}

const quality: Benchmark = async ({ folder, data, report }) => {
  if (!data) {
    report("quality: left out, because it needs Multi30k. Name its folder with --data.");
    return [];
  }
  const python = await installOpenNmt(report);
  const own = await ours({ folder, data, report });
  const seconds = await peer({ folder, data, report }, python, own.tokenizer);
  if (seconds === undefined) {
    report(`quality: no ratio, because OpenNMT-py did not reach ${GOAL} BLEU with this recipe.`);
    return [];
  }
  const about = {
    name: "quality",
    input: `Multi30k de-en to ${GOAL} BLEU`,
    unit: "seconds",
    peerName: "OpenNMT-py 3.5.1",
  };
  return [{ ...about, ours: own.seconds, peer: seconds, ratio: seconds / own.seconds }];
};

export default quality;
