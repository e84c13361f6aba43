// Target tokens a second on one card, in the standard configuration of Gillholm's study.
import { presets } from "../../plan/presets.ts";
import { hasCard } from "../../toolchain/device.ts";
import { type Benchmark, median } from "../benchmark.ts";
import { trainEole } from "../eole.ts";
import { trainOpenNmt } from "../opennmt.ts";
import { run } from "../programs.ts";
import { fastestOf, fromReports, prepareTraining, type TrainingCorpus } from "../training-rates.ts";

const ROUNDS = 3;
const UPDATES = { ours: 250, peerReport: 12 };

const model = { ...presets.base, tiedEmbeddings: false, dropout: 0.1, labelSmoothing: 0.1 };

const hindi: TrainingCorpus = {
  name: "Hindi-English",
  files: ["mix-hi-en/train.hi.gz", "mix-hi-en/train.en.gz"],
  generatedWords: 20,
  pieces: 32_768,
};

const onCard = {
  world_size: 1,
  gpu_ranks: [0],
  num_workers: 6,
  attention_dropout: [model.attentionDropout],
  batch_size_multiple: 8,
};

const accumulated = { ...onCard, accum_count: [model.accumulate] };
/** The same update in one batch, as Kunar makes it by itself. */
const merged = { ...onCard, batch_size: model.batchTokens * model.accumulate };

const card: Benchmark = async (context) => {
  const { folder, data, report } = context;
  const python = process.env.KUNAR_BENCH_PYTHON;
  if (!python || !hasCard()) {
    report("card: left out. It needs an NVIDIA card, and in KUNAR_BENCH_PYTHON a Python with OpenNMT-py and eole.");
    return [];
  }
  const pytorch = (await run(python, ["-c", "import torch; print(torch.__path__[0])"], folder)).stdout.trim();
  const ours = prepareTraining(context, hindi, model, { device: "cuda", pytorch });

  const { peerReport } = UPDATES;
  const briefly = { model_dtype: "fp16", train_steps: 3 * peerReport, report_every: peerReport };
  const openNmt = async (way: object) => fromReports(await trainOpenNmt(python, folder, model, { ...briefly, ...way }));
  const eole = async (way: object) =>
    fromReports(await trainEole(python, folder, model, 3 * peerReport, peerReport, way));
  const runners = {
    Kunar: (round: number) => ours(round, "auto", UPDATES.ours),
    "OpenNMT-py 3.5.1": fastestOf([accumulated, merged], openNmt, report),
    "eole 0.6.4": fastestOf([accumulated, merged, { ...merged, use_amp: false }], eole, report),
  };

  const rates = Object.entries(runners).map(([name, measure]) => ({ name, measure, measured: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, measure, measured } of rates) {
      measured.push((await measure(round)).rate);
      report(`${name}: ${Math.round(measured[round]!)} target tokens/s`);
    }
  }
  const [kunar, ...peers] = rates.map(({ name, measured }) => ({ name, rate: median(measured) }));
  return peers.map(({ name, rate }) => ({
    name: "train on a card",
    input: `${data ? hindi.name : "generated pairs"}, Transformer-base`,
    unit: "target tokens/s",
    ours: kunar!.rate,
    peer: rate,
    peerName: name,
    ratio: kunar!.rate / rate,
  }));
};

export default card;
