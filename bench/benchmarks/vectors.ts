// Both sides go from a text file to a .vec file, with fastText's default settings.

import { mkdtempSync, symlinkSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { formatCount } from "../../datasets/counts.ts";
import { learnVectors } from "../../model/vectors/learn.ts";
import { pauseFor } from "../../model/vectors/pause.ts";
import { wordsOf } from "../../model/vectors/spelling.ts";
import type { NgramLengths } from "../../model/vectors/tables.ts";
import { TokenStream } from "../../model/vectors/token-stream.ts";
import { exportVecFile } from "../../model/vectors/vec-export.ts";
import { type Random, seededRandom } from "../../tensor/random.ts";
import { installPackages } from "../../toolchain/conda.ts";
import { type Benchmark, median, type Result } from "../benchmark.ts";
import { run } from "../programs.ts";
import { readLines, sampleText, writeLines } from "../sample-text.ts";
import { meanReciprocalRank, plantTwins } from "../vector-twins.ts";

const SENTENCES = 40_000;
const ROUNDS = 2;
const SETTINGS = {
  dimensions: 100,
  window: 5,
  epochs: 5,
  minCount: 5,
  negatives: 5,
  subsample: 1e-4,
  learningRate: 0.05,
};
const FLAGS = {
  dimensions: "dim",
  window: "ws",
  epochs: "epoch",
  minCount: "minCount",
  negatives: "neg",
  subsample: "t",
  learningRate: "lr",
};
/** Enough for this text. With its usual 2,000,000, fastText would spend seconds on rows that it never uses. */
const BUCKETS = 200_000;

interface Job {
  input: string;
  /** The vectors go to "out.vec" in it. */
  folder: string;
  ngrams?: NgramLengths;
  seed: number;
}

type Times = { seconds: number; cpuSeconds: number };

async function runOurs({ input, folder, ngrams, seed }: Job): Promise<Times> {
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  const stream = new TokenStream(join(folder, "stream"));
  for (const line of readLines(input)) stream.add(wordsOf(line));
  await learnVectors(stream, folder, { ...SETTINGS, unit: "words", ngrams, seed }, { pause: pauseFor() });
  stream.close();
  await exportVecFile(folder, join(folder, "out.vec"));
  const { user, system } = process.cpuUsage(cpuBefore);
  return { seconds: (performance.now() - started) / 1000, cpuSeconds: (user + system) / 1e6 };
}

async function runPeer(program: string, { input, folder, ngrams, seed }: Job): Promise<Times> {
  // It always writes its binary model, which Kunar's side has no match for.
  symlinkSync("/dev/null", join(folder, "out.bin"));
  const [minn, maxn] = ngrams ?? [0, 0];
  const settings = Object.entries(FLAGS).map(([name, flag]) => [flag, SETTINGS[name as keyof typeof FLAGS]]);
  const others = {
    input,
    output: "out",
    minn,
    maxn,
    bucket: BUCKETS,
    seed,
    thread: availableParallelism(),
    verbose: 0,
  };
  const flags = [...settings, ...Object.entries(others)].flatMap(([flag, value]) => [`-${flag}`, `${value}`]);
  const timed = ["-c", 'TIMEFORMAT="%U %S"; time "$@"', "bash", program, "skipgram", ...flags];
  const { stderr, seconds } = await run("bash", timed, folder, { LC_ALL: "C" });
  const [user, system] = stderr.trim().split(/\s+/).slice(-2).map(Number);
  return { seconds, cpuSeconds: user! + system! };
}

/** Made-up words come in no order, and vectors need one. So each word gets a few others that like to follow it. */
function withCollocations(sentences: string[][], random: Random): string[][] {
  const all = sentences.flat();
  const followers = new Map([...new Set(all)].map((word) => [word, [0, 1, 2].map(() => all[random(all.length)]!)]));
  for (const words of sentences) {
    for (let place = 1; place < words.length; place++) {
      if (random(3) > 0) words[place] = followers.get(words[place - 1]!)![random(3)]!;
    }
  }
  return sentences;
}

const benchmark: Benchmark = async ({ folder, data, report }) => {
  const program = join(await installPackages("peer-fasttext-0.9.2", ["fasttext=0.9.2"], report), "bin", "fasttext");
  const random = seededRandom(1);
  const sampled = sampleText("en", SENTENCES, data).map((line) => wordsOf(line.toLowerCase()));
  const sentences = data ? sampled : withCollocations(sampled, random);
  const twins = plantTwins(sentences, random);
  const input = join(folder, "input.txt");
  writeLines(
    input,
    sentences.map((words) => words.join(" ")),
  );
  const tokens = sentences.flat().length;
  const about = { input: `${formatCount(tokens)} ${data ? "real" : "generated"} words`, peerName: "fastText" };

  const results: Result[] = [];
  for (const ngrams of [undefined, [3, 6] as const]) {
    const name = ngrams ? "vectors with n-grams" : "vectors";
    const figures = { Kunar: [] as number[][], fastText: [] as number[][] };
    for (let seed = 1; seed <= ROUNDS; seed++) {
      for (const side of ["Kunar", "fastText"] as const) {
        const job = { input, folder: mkdtempSync(join(folder, "round-")), ngrams, seed };
        const { seconds, cpuSeconds } = await (side === "Kunar" ? runOurs(job) : runPeer(program, job));
        const rank = meanReciprocalRank(join(job.folder, "out.vec"), twins);
        report(`${name}, ${side}: ${seconds.toFixed(1)} s, ${cpuSeconds.toFixed(1)} CPU s, twins ${rank.toFixed(3)}`);
        figures[side].push([(tokens * SETTINGS.epochs) / seconds, (tokens * SETTINGS.epochs) / cpuSeconds, rank]);
      }
    }
    for (const [index, unit] of ["words/s", "words/CPU s", "twins' reciprocal rank"].entries()) {
      const medianOf = (rounds: number[][]) => median(rounds.map((round) => round[index]!));
      const [ours, peer] = [medianOf(figures.Kunar), medianOf(figures.fastText)];
      results.push({ name, ...about, unit, ours, peer, ratio: ours / peer });
    }
  }
  return results;
};

export default benchmark;
