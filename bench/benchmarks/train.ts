// Target tokens a second and peak memory in training, with the same model, pieces, batch size and cores.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readProgress } from "../../store/progress.ts";
import { Store } from "../../store/store.ts";
import { type Benchmark, type BenchmarkContext, median, type Result } from "../benchmark.ts";
import { installEole, trainEole } from "../eole.ts";
import { installOpenNmt, type ModelSettings, trainOpenNmt } from "../opennmt.ts";
import { tokenizerOf, writePieces } from "../pieces.ts";
import { kunar } from "../programs.ts";
import { readGzipLines, sampleText, writeLines } from "../sample-text.ts";

const ROUNDS = 3;
const common = { dropout: 0.1, labelSmoothing: 0.1, batchTokens: 2048 };

interface Task {
  name: string;
  model: ModelSettings;
  corpus: { name: string; files: string[]; generatedWords: number };
  /** A peer makes three reports of `peer` updates each. */
  updates: { ours: number; peer: number };
}

const tasks: Task[] = [
  {
    name: "3+3 layers of width 256",
    model: { ...common, layers: 3, width: 256, heads: 4, feedForward: 1024 },
    corpus: { name: "Multi30k de-en", files: ["multi30k/train.de.gz", "multi30k/train.en.gz"], generatedWords: 12 },
    updates: { ours: 100, peer: 8 },
  },
  {
    name: "Transformer-base",
    model: { ...common, layers: 6, width: 512, heads: 8, feedForward: 2048 },
    corpus: {
      name: "Swiss law fr-de",
      files: ["swiss-law-fr-de-CH/train.fr.gz", "swiss-law-fr-de-CH/train.de-CH.gz"],
      generatedWords: 30,
    },
    updates: { ours: 20, peer: 3 },
  },
];

// The peers always drop out inside the feed-forward layers too. Each round's seed keeps it out of the cache.
const experimentFor = (model: ModelSettings) => `
  import { experiment, read, split, subwords, train } from "kunar";
  export default experiment("train", { seed: 1, maxSteps: 1, precision: ["auto", "fp32"] }, (choices) => {
    const data = split(read(["text.source", "text.target"], { source: "de", target: "en" }), { dev: 2 });
    const vocabulary = subwords(data, { size: 8000 });
    train("model", data, { ...${JSON.stringify(model)}, activationDropout: ${model.dropout}, vocabulary, ...choices });
  });`;

function sidesOf({ files, generatedWords }: Task["corpus"], data?: string): string[][] {
  if (data) return files.map((file) => readGzipLines(join(data, file)));
  const sentences = sampleText("en", 29_000).map((sentence) => sentence.split(" ").slice(0, generatedWords));
  return [sentences.map((words) => words.toReversed().join(" ")), sentences.map((words) => words.join(" "))];
}

interface Measured {
  rate: number;
  megabytes: number;
}

const meanOf = (rates: number[]) => rates.reduce((sum, rate) => sum + rate) / rates.length;

/** A peer's first report, with its start-up, is left out. */
function fromReports({ stderr, peakBytes }: { stderr: string; peakBytes: number }): Measured {
  const rates = [...stderr.matchAll(/\/ *(\d+) tok\/s/g)].slice(1).map((match) => Number(match[1]));
  return { rate: meanOf(rates), megabytes: peakBytes / 1e6 };
}

async function race({ name, model, corpus, updates }: Task, context: BenchmarkContext): Promise<Result[]> {
  const { folder, data, report } = context;
  const [openNmt, eole] = [await installOpenNmt(report), await installEole(report)];
  const sides = sidesOf(corpus, data);
  mkdirSync(folder);
  writeLines(join(folder, "text.source"), sides[0]!);
  writeLines(join(folder, "text.target"), sides[1]!);
  writeFileSync(join(folder, "experiment.ts"), experimentFor(model));
  writeFileSync(join(folder, "temporal.config.ts"), 'export default { device: "cpu" };');

  let runs = 0;
  // The first third is left out, as the peers' is. The memory is that of the command, worker and server too.
  async function ours(seed: number, precision: string, maxSteps: number): Promise<Measured> {
    const settings = Object.entries({ seed, precision, maxSteps }).map((setting) => `--set=${setting.join("=")}`);
    const store = new Store(join(folder, ".kunar"));
    const run = `train-${++runs}`;
    const rates = new Map<number, number>();
    const watching = setInterval(() => {
      const progress = readProgress(store, run, "model");
      if (progress && progress.done > maxSteps / 3) rates.set(progress.done, progress.tokensPerSecond!);
    }, 500);
    const running = kunar(["run", "experiment.ts", ...settings, "--foreground", "--json"], folder);
    const { stdout, peakBytes } = await running.finally(() => clearInterval(watching));
    writePieces(folder, tokenizerOf(store.home, JSON.parse(stdout).steps), sides);
    return { rate: meanOf([...rates.values()]), megabytes: peakBytes / 1e6 };
  }

  // The first round tries both autocast and pure bf16.
  let ways = [true, false];
  async function fasterEole(): Promise<Measured> {
    const tried = [];
    for (const use_amp of ways) {
      const output = await trainEole(eole, folder, model, 3 * updates.peer, updates.peer, { use_amp });
      tried.push({ use_amp, ...fromReports(output) });
    }
    const [best] = tried.sort((a, b) => b.rate - a.rate);
    ways = [best!.use_amp];
    return best!;
  }

  const briefly = { train_steps: 3 * updates.peer, report_every: updates.peer };
  const runners = {
    Kunar: (round: number) => ours(round, "auto", updates.ours),
    "OpenNMT-py 3.5.1": async () => fromReports(await trainOpenNmt(openNmt, folder, model, briefly)),
    "Kunar in fp32": (round: number) => ours(round, "fp32", updates.ours / 2),
    "eole 0.6.4": fasterEole,
  };
  type Runner = keyof typeof runners;
  const measured: (Measured & { runner: string })[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [runner, run] of Object.entries(runners)) {
      const { rate, megabytes } = await run(round);
      measured.push({ runner, rate, megabytes });
      report(`${name}, ${runner}: ${Math.round(rate)} target tokens/s, ${Math.round(megabytes)} MB`);
    }
  }

  function row(title: string, own: Runner, peerName: Runner, figure: keyof Measured): Result {
    const of = (runner: Runner) => median(measured.filter((one) => one.runner === runner).map((one) => one[figure]));
    const [ours, peer] = [of(own), of(peerName)];
    const [unit, ratio] = figure === "rate" ? ["target tokens/s", ours / peer] : ["peak MB", peer / ours];
    return {
      name: title,
      input: `${data ? corpus.name : "generated pairs"}, ${name}`,
      unit,
      ours,
      peer,
      peerName,
      ratio,
    };
  }
  const peers = ["OpenNMT-py 3.5.1", "eole 0.6.4"] as const;
  return [
    ...peers.map((peer) => row("train", "Kunar", peer, "rate")),
    row("train in fp32", "Kunar in fp32", peers[0], "rate"),
    ...peers.map((peer) => row("training memory", "Kunar", peer, "megabytes")),
  ];
}

const train: Benchmark = async (context) => {
  const results: Result[] = [];
  for (const [index, task] of tasks.entries()) {
    results.push(...(await race(task, { ...context, folder: join(context.folder, String(index)) })));
  }
  return results;
};

export default train;
