// Whole commands, start-up included: `kunar score` against `sacrebleu`.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { formatCount } from "../../datasets/counts.ts";
import { seededRandom } from "../../tensor/random.ts";
import { type Benchmark, compareRates, type Result } from "../benchmark.ts";
import { installPeer, kunar, run } from "../programs.ts";
import { readLines, sampleText, writeLines } from "../sample-text.ts";

const SACREBLEU = { name: "sacrebleu", conda: [], pip: [["sacrebleu==2.6.0"]] };
/** The size of the Gawarbati study's largest test set. */
const GENERATED_LINES = 8000;

/** A fair translation: a quarter of the words wrong, a few lost or added, and one phrase out of place. */
function generate(folder: string): string {
  const references = sampleText("en", GENERATED_LINES);
  const random = seededRandom(2);
  const vocabulary = references.flatMap((line) => line.split(" "));
  const other = () => vocabulary[random(vocabulary.length)]!;
  const translate = (reference: string) => {
    const words = reference.split(" ").flatMap((word) => {
      const chance = random(100);
      return chance < 25 ? [other()] : chance < 30 ? [] : chance < 35 ? [word, other()] : [word];
    });
    const phrase = words.splice(random(words.length), 1 + random(3));
    return words.toSpliced(random(words.length + 1), 0, ...phrase).join(" ");
  };
  writeLines(join(folder, "references"), references);
  writeLines(join(folder, "translations"), references.map(translate));
  return "generated sentences";
}

function unpack(folder: string, data: string): string {
  for (const [name, file] of Object.entries({ references: "refA.de.gz", translations: "sys-ONLINE-B.de.gz" })) {
    writeFileSync(join(folder, name), gunzipSync(readFileSync(join(data, "wmt24-outputs", "en-de", file))));
  }
  return "WMT24 German paragraphs";
}

const benchmark: Benchmark = async ({ folder, data, report }) => {
  const sacrebleu = join(dirname(await installPeer(SACREBLEU, report)), "sacrebleu");
  const kind = data ? unpack(folder, data) : generate(folder);
  const lines = readLines(join(folder, "references")).length;

  async function race(name: string, metrics: string[], rounds: number): Promise<Result> {
    const scores = { ours: [] as number[], peer: [] as number[] };
    const ours = async () => {
      const args = ["score", "translations", "--ref", "references", "--metrics", metrics.join(), "--json"];
      const { stdout, seconds } = await kunar(args, folder);
      scores.ours = metrics.map((metric) => JSON.parse(stdout)[0][metric]);
      return lines / seconds;
    };
    const peer = async () => {
      const args = ["references", "-i", "translations", "-m", ...metrics, "-w", "6"];
      const { stdout, seconds } = await run(sacrebleu, args, folder, { SACREBLEU_FORMAT: "json" });
      scores.peer = JSON.parse(stdout).map(({ score }: { score: number }) => score);
      return lines / seconds;
    };
    const about = { name, input: `${formatCount(lines)} ${kind}`, unit: "lines/s", peerName: "sacreBLEU" };
    const result = await compareRates(about, { ours, peer, rounds }, report);
    if (!scores.ours.every((score, index) => Math.abs(score - scores.peer[index]!) < 1e-5)) {
      throw new Error(`${name}: Kunar scores ${scores.ours.join(", ")}, but sacreBLEU ${scores.peer.join(", ")}.`);
    }
    return result;
  }

  return [
    await race("score BLEU and chrF", ["bleu", "chrf"], 5),
    await race("score with TER", ["bleu", "chrf", "ter"], data ? 1 : 3),
  ];
};

export default benchmark;
