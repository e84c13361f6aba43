// Target tokens a second in training, with the same model, pieces, batch size and cores.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { loadVocabulary } from "../../text/subwords/vocabulary.ts";
import { type Benchmark, compareRates } from "../benchmark.ts";
import { installOpenNmt, trainOpenNmt } from "../opennmt.ts";
import { kunar } from "../programs.ts";
import { sampleText, writeLines } from "../sample-text.ts";

const model = {
  layers: 3,
  width: 256,
  heads: 4,
  feedForward: 1024,
  dropout: 0.1,
  labelSmoothing: 0.1,
  batchTokens: 2048,
};

// OpenNMT-py always drops out inside the feed-forward layers too. Each round's seed keeps it out of the cache.
const experiment = `
  import { experiment, read, split, subwords, train } from "kunar";
  export default experiment("train", { seed: 1 }, ({ seed }) => {
    const data = split(read(["text.source", "text.target"], { source: "de", target: "en" }), { dev: 10 });
    const vocabulary = subwords(data, { size: 8000 });
    train("model", data, { ...${JSON.stringify(model)}, activationDropout: ${model.dropout}, vocabulary, maxSteps: 100, seed });
  });`;

interface StepReport {
  kind: string;
  key: string;
  details: { tokensPerSecond: number };
}

function pairsOf(data?: string): string[][] {
  if (data)
    return ["de", "en"].map((code) =>
      gunzipSync(readFileSync(join(data, "multi30k", `train.${code}.gz`)))
        .toString()
        .trimEnd()
        .split("\n"),
    );
  const sentences = sampleText("en", 29_000).map((sentence) => sentence.split(" ").slice(0, 16));
  return [sentences.map((words) => words.toReversed().join(" ")), sentences.map((words) => words.join(" "))];
}

const train: Benchmark = async ({ folder, data, report }) => {
  const python = await installOpenNmt(report);
  const [source, target] = pairsOf(data) as [string[], string[]];
  writeLines(join(folder, "text.source"), source);
  writeLines(join(folder, "text.target"), target);
  writeFileSync(join(folder, "experiment.ts"), experiment);
  writeFileSync(join(folder, "temporal.config.ts"), 'export default { device: "cpu" };');

  // Kunar's figure includes its first updates and a checkpoint. The peer's leaves out its first ten updates.
  async function ours(round: number) {
    const { stdout } = await kunar(
      ["run", "experiment.ts", "--set", `seed=${round}`, "--foreground", "--json"],
      folder,
    );
    const step = (wanted: string) => (JSON.parse(stdout).steps as StepReport[]).find(({ kind }) => kind === wanted)!;
    const tokenizer = loadVocabulary(join(folder, ".kunar", "artifacts", step("subwords").key, "vocabulary")).source;
    const inPieces = (line: string) =>
      tokenizer
        .encode(line)
        .map((id) => `p${id}`)
        .join(" ");
    writeLines(join(folder, "pieces.source"), source.map(inPieces));
    writeLines(join(folder, "pieces.target"), target.map(inPieces));
    const pieces = Array.from({ length: tokenizer.size }, (_, id) => `p${id}\t1`);
    writeLines(join(folder, "pieces.vocabulary"), pieces);
    return step("train").details.tokensPerSecond;
  }

  async function peer() {
    const { stderr } = await trainOpenNmt(python, folder, model, { train_steps: 30, report_every: 10 });
    const rates = [...stderr.matchAll(/\/ *(\d+) tok\/s/g)].slice(1).map((match) => Number(match[1]));
    return rates.reduce((sum, rate) => sum + rate) / rates.length;
  }

  const input = `${data ? "Multi30k de-en" : "29,000 generated pairs"}, 3+3 layers of width 256`;
  const about = { name: "train", input, unit: "target tokens/s", peerName: "OpenNMT-py 3.5.1" };
  return [await compareRates(about, { ours, peer }, report)];
};

export default train;
