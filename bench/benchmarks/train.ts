// Target tokens a second and peak memory in training, with the same model, pieces, batch size and cores.
import { join } from "node:path";
import { type Benchmark, type BenchmarkContext, median, type Result } from "../benchmark.ts";
import { installEole, trainEole } from "../eole.ts";
import { installOpenNmt, type ModelSettings, trainOpenNmt } from "../opennmt.ts";
import { fastestOf, fromReports, type Measured, prepareTraining, type TrainingCorpus } from "../training-rates.ts";

const ROUNDS = 3;
const common = { dropout: 0.1, labelSmoothing: 0.1, batchTokens: 2048 };

interface Task {
  name: string;
  model: ModelSettings;
  corpus: TrainingCorpus;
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

async function race({ name, model, corpus, updates }: Task, context: BenchmarkContext): Promise<Result[]> {
  const { folder, data, report } = context;
  const [openNmt, eole] = [await installOpenNmt(report), await installEole(report)];
  // The peers always drop out inside the feed-forward layers too.
  const ours = prepareTraining(context, corpus, { ...model, activationDropout: model.dropout });

  const withEole = async (way: object) =>
    fromReports(await trainEole(eole, folder, model, 3 * updates.peer, updates.peer, way));
  const briefly = { train_steps: 3 * updates.peer, report_every: updates.peer };
  const runners = {
    Kunar: (round: number) => ours(round, "auto", updates.ours),
    "OpenNMT-py 3.5.1": async () => fromReports(await trainOpenNmt(openNmt, folder, model, briefly)),
    "Kunar in fp32": (round: number) => ours(round, "fp32", updates.ours / 2),
    // Autocast, or pure bf16.
    "eole 0.6.4": fastestOf([{ use_amp: true }, { use_amp: false }], withEole, report),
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
