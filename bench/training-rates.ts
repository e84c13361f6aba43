// How fast Kunar trains through its real command, and how fast a peer says that it does.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { meanOf } from "../metrics/significance.ts";
import { readProgress } from "../store/progress.ts";
import { Store } from "../store/store.ts";
import type { Report } from "../toolchain/cache.ts";
import type { Config } from "../workers/config.ts";
import type { BenchmarkContext } from "./benchmark.ts";
import { tokenizerOf, writePieces } from "./pieces.ts";
import { withPeakMemory } from "./process-watch.ts";
import { kunar } from "./programs.ts";
import { readCorpusLines, sampleText, writeLines } from "./sample-text.ts";

export interface TrainingCorpus {
  name: string;
  files: string[];
  generatedWords: number;
  /** By default 8,000. */
  pieces?: number;
}

// Each round's seed keeps it out of the cache.
const experimentFor = ({ pieces = 8000 }: TrainingCorpus, options: object) => `
  import { experiment, read, split, subwords, train } from "kunar";
  export default experiment("train", { seed: 1, maxSteps: 1, precision: ["auto", "fp32"] }, (choices) => {
    const data = split(read(["text.source", "text.target"], { source: "de", target: "en" }), { dev: 2 });
    const vocabulary = subwords(data, { size: ${pieces} });
    train("model", data, { ...${JSON.stringify(options)}, vocabulary, ...choices });
  });`;

function sidesOf({ files, generatedWords }: TrainingCorpus, data?: string): string[][] {
  if (data) return files.map((file) => readCorpusLines(join(data, file)));
  const sentences = sampleText("en", 29_000).map((sentence) => sentence.split(" ").slice(0, generatedWords));
  return [sentences.map((words) => words.toReversed().join(" ")), sentences.map((words) => words.join(" "))];
}

export interface Measured {
  rate: number;
  megabytes: number;
}

/** A peer's first report, with its start-up, is left out. */
export function fromReports({ stderr, peakBytes }: { stderr: string; peakBytes: number }): Measured {
  const rates = [...stderr.matchAll(/\/ *(\d+) tok\/s/g)].slice(1).map((match) => Number(match[1]));
  return { rate: meanOf(rates), megabytes: peakBytes / 1e6 };
}

/** Gives a function whose first call tries all the `ways` to run a peer, and whose later calls repeat the fastest. */
export function fastestOf(ways: object[], measure: (way: object) => Promise<Measured>, report: Report) {
  let candidates = ways;
  return async (): Promise<Measured> => {
    const tried = [];
    for (const way of candidates) {
      const measured = await measure(way);
      tried.push({ way, measured });
      if (candidates.length > 1) report(`  ${JSON.stringify(way)}: ${Math.round(measured.rate)}`);
    }
    const [best] = tried.sort((a, b) => b.measured.rate - a.measured.rate);
    candidates = [best!.way];
    return best!.measured;
  };
}

/** Gives a function that trains once, and leaves the same pieces in the folder for a peer. */
export function prepareTraining(
  { folder, data }: BenchmarkContext,
  corpus: TrainingCorpus,
  options: object,
  config: Config = { device: "cpu" },
) {
  const sides = sidesOf(corpus, data);
  mkdirSync(folder, { recursive: true });
  writeLines(join(folder, "text.source"), sides[0]!);
  writeLines(join(folder, "text.target"), sides[1]!);
  writeFileSync(join(folder, "experiment.ts"), experimentFor(corpus, options));
  writeFileSync(join(folder, "temporal.config.ts"), `export default ${JSON.stringify(config)};`);

  let runs = 0;
  // The first third is left out, as the peers' is. The memory is that of the command, worker and server too.
  return async function ours(seed: number, precision: string, maxSteps: number): Promise<Measured> {
    const settings = Object.entries({ seed, precision, maxSteps }).map((setting) => `--set=${setting.join("=")}`);
    const store = new Store(join(folder, ".kunar"));
    const run = `train-${++runs}`;
    const rates = new Map<number, number>();
    const watching = setInterval(() => {
      const progress = readProgress(store, run, "model");
      if (progress && progress.done > maxSteps / 3) rates.set(progress.done, progress.tokensPerSecond!);
    }, 500);
    const running = kunar(["run", "experiment.ts", ...settings, "--foreground", "--json"], folder);
    const { stdout, peakBytes } = await withPeakMemory(running).finally(() => clearInterval(watching));
    writePieces(folder, tokenizerOf(store.home, JSON.parse(stdout).steps), sides);
    return { rate: meanOf([...rates.values()]), megabytes: peakBytes / 1e6 };
  };
}
