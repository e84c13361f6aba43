// The models and sentences of the translation benchmark.
import { cpSync, mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { weightSpecs } from "../model/networks.ts";
import { loadDescription, saveDescription, shapeOfModel, WEIGHTS_FILE } from "../model/saved-model.ts";
import { architectureSchema } from "../plan/architecture.ts";
import { presets } from "../plan/presets.ts";
import { countElements } from "../tensor/host.ts";
import { seededRandom } from "../tensor/random.ts";
import { writeSafetensors } from "../tensor/safetensors.ts";
import { learnTokenizer } from "../text/subwords/learn.ts";
import { FIRST_LEARNT_ID } from "../text/subwords/pieces.ts";
import { countWords } from "../text/subwords/words.ts";
import { installOnce } from "../toolchain/cache.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import type { BenchmarkContext } from "./benchmark.ts";
import { kunar } from "./programs.ts";
import { readCorpusLines, sampleText, writeLines } from "./sample-text.ts";

export interface Workload {
  about: string;
  /** A saved model's folder. */
  model: string;
  sources: string[];
  references?: string[];
  /** Every side stops a translation at this many pieces. */
  maxLength: number;
  /** The model never writes the end mark, so every translation has `maxLength` pieces. */
  forced?: boolean;
}

/** In Multi30k's layout: made-up sentences, whose source is their words backwards. */
function generateCorpus(data: string): void {
  const sentences = sampleText("en", 31_000).map((sentence) => sentence.split(" ").slice(0, 12));
  mkdirSync(join(data, "multi30k"), { recursive: true });
  for (const [part, size] of Object.entries({ test: 1000, dev: 1000, train: 29_000 })) {
    const rows = sentences.splice(0, size);
    const lines = { de: rows.map((words) => words.toReversed().join(" ")), en: rows.map((words) => words.join(" ")) };
    for (const [code, text] of Object.entries(lines)) writeLines(join(data, "multi30k", `${part}.${code}`), text);
  }
}

/** The model of experiments/multi30k.ts, which is trained once and kept in the cache. */
async function trainedModel(data: string, name: string, { folder, report }: BenchmarkContext): Promise<string> {
  return installOnce(`bench-translate-${name}`, async (cached) => {
    report("Training the small model, once. KUNAR_BENCH_MODEL names another.");
    const experiment = join(packageRoot, "experiments", "multi30k.ts");
    const { stdout } = await kunar(["run", experiment, "--set", `data=${data}`, "--foreground", "--json"], folder);
    const { key } = JSON.parse(stdout).steps.findLast(({ kind }: { kind: string }) => kind === "train");
    cpSync(join(folder, ".kunar", "artifacts", key, "model"), cached, { recursive: true });
  });
}

export async function smallWorkload(context: BenchmarkContext): Promise<Workload> {
  const { KUNAR_BENCH_MODEL: given, KUNAR_BENCH_SOURCE: source, KUNAR_BENCH_REFERENCE: reference } = process.env;
  const data = context.data ?? join(context.folder, "generated");
  if (!context.data) generateCorpus(data);
  const model = given ? resolve(given) : await trainedModel(data, context.data ? "multi30k" : "generated", context);
  const test = (code: string) => join(data, "multi30k", `test.${code}${context.data ? ".gz" : ""}`);
  const sources = readCorpusLines(source ?? test("de"));
  const references = source ? (reference ? readCorpusLines(reference) : undefined) : readCorpusLines(test("en"));
  const { layers, width } = loadDescription(model).architecture;
  const text = source ? basename(source) : context.data ? "Multi30k" : "generated";
  return { about: `${layers}+${layers}x${width}, ${text}`, model, sources, references, maxLength: 64 };
}

const BASE = { pieces: 32_000, sentences: 96, length: 40 };

/** Transformer-base with seeded random weights, on sentences of 25 to 60 pieces. */
export function baseWorkload({ folder, data }: BenchmarkContext): Workload {
  const news = (name: string) => readCorpusLines(join(data!, "wmt-news-fr-de", `${name}.gz`));
  const text = data ? [...news("train.fr"), ...news("train.de")] : sampleText("en", 60_000);
  const tokenizer = learnTokenizer([{ words: countWords(text) }], BASE.pieces);
  const isLong = (line: string) => tokenizer.encode(line).length >= 25 && tokenizer.encode(line).length <= 60;
  const sources = (data ? news("test.fr") : text).filter(isLong).slice(0, BASE.sentences);

  const model = join(folder, "base");
  // With its output tied to its embeddings, a random model only repeats one piece. The work is the same.
  const description = {
    architecture: architectureSchema.strip().parse({ ...presets.base, tiedEmbeddings: false }),
    sides: { source: { language: "fr", pipeline: [] }, target: { language: "de", pipeline: [] } },
    vocabulary: { source: tokenizer, target: tokenizer, shared: true },
  };
  mkdirSync(model);
  saveDescription(model, description);
  writeRandomWeights(join(model, WEIGHTS_FILE), weightSpecs(shapeOfModel(description)));
  const about = `Transformer-base, ${data ? "WMT news" : "generated"}`;
  return { about, model, sources, maxLength: BASE.length, forced: true };
}

/** The bias rules out every reserved piece, the end mark among them. */
function writeRandomWeights(path: string, specs: ReturnType<typeof weightSpecs>): void {
  const random = seededRandom(1);
  writeSafetensors(path, specs, ({ name, shape }) => {
    const values = new Float32Array(countElements(shape));
    const bound = Math.sqrt(3 / (shape[1] ?? 1));
    if (shape.length > 1) for (let at = 0; at < values.length; at++) values[at] = bound * (random(2001) / 1000 - 1);
    else if (name === "output.bias") values.fill(-1000, 0, FIRST_LEARNT_ID);
    else if (name.endsWith(".weight")) values.fill(1);
    return values;
  });
}
