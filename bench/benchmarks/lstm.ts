// Target tokens a second in training the recurrent model, with the same sizes, pieces, batch size and cores.
import { presets } from "../../plan/presets.ts";
import { type Benchmark, compareRates } from "../benchmark.ts";
import { installOpenNmt, trainOpenNmt } from "../opennmt.ts";
import { fromReports, prepareTraining } from "../training-rates.ts";

const corpus = {
  name: "Tetun-English New Testament",
  files: ["bible-tet-en/train.tet.gz", "bible-tet-en/train.en.gz"],
  generatedWords: 30,
};

const UPDATES = 54;
const briefly = { train_steps: 15, report_every: 5 };

const lstm: Benchmark = async (context) => {
  const { folder, data, report } = context;
  const python = await installOpenNmt(report);
  const train = prepareTraining(context, corpus, presets.lstm);
  const about = {
    name: "train an LSTM",
    input: `${data ? corpus.name : "generated pairs"}, presets.lstm`,
    unit: "target tokens/s",
    peerName: "OpenNMT-py 3.5.1",
  };
  const ours = async (round: number) => (await train(round, "auto", UPDATES)).rate;
  const peer = async () => fromReports(await trainOpenNmt(python, folder, presets.lstm, briefly)).rate;
  return [await compareRates(about, { ours, peer }, report)];
};

export default lstm;
