// An experiment from raw pairs to scores, in which all the work grows with one number.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { startMockServices } from "./mock-services.ts";
import { generatedPairs, writePairFiles } from "./pair-files.ts";

const experiment = (pairs: number, few: number) => `
  import { readFileSync } from "node:fs";
  import * as k from "kunar";
  const languages = { source: "hi", target: "en" };
  const lines = (path) => readFileSync(path, "utf8").split("\\n").slice(0, -1);
  export default k.experiment("all", { kind: "whole" }, ({ kind }) => {
    const test = k.read("test.{hi,en}", { name: "test", ...languages });
    if (kind === "saved") return k.translate(k.model("all-1/child"), test);

    const targets = lines("own.en");
    const own = k.pairs(lines("own.hi").map((line, row) => [line, targets[row]]), { name: "own", ...languages });
    const sources = [k.read("data", { name: "main", ...languages }), k.opus({ name: "crawl", ...languages }), own];
    const clean = k.transliterate(k.filter(k.normalize(k.concat(sources))));
    const data = k.split(k.exclude(clean, [test]), { dev: ${few} });
    const vocabulary = k.subwords([data], { size: 1000 });
    const training = { ...k.presets.tiny, batchTokens: 512, stopOn: "perplexity", validateEvery: 1e6 };
    const maxSteps = kind === "endless" ? 1e6 : ${Math.ceil(pairs / 400)};
    const parent = k.train("parent", data, { ...training, vocabulary, maxSteps });
    if (kind === "endless") return parent;

    const part = k.sample(data, { size: ${pairs / 10} });
    const child = k.train("child", part, { ...training, from: parent, maxSteps });
    const baselines = { words: k.wordForWord(part), asked: k.languageModel(part), given: k.outputOf("other.en") };
    return k.compare({ child, exported: k.exportModel(child), ...baselines }, test);
  });`;

/** Returns the services that the experiment needs, to be closed afterwards. */
export async function writeProject(folder: string, pairs: number) {
  const few = Math.ceil(pairs / 400);
  const nextPair = generatedPairs();
  mkdirSync(join(folder, "data"), { recursive: true });
  const sizes = { "data/main": pairs, crawl: pairs / 2, own: pairs / 20, test: few, other: few };
  for (const [name, count] of Object.entries(sizes)) writePairFiles(join(folder, name), Math.ceil(count), nextPair);

  const members = ["hi", "en"].map((code) => [`Crawl.en-hi.${code}`, readFileSync(join(folder, `crawl.${code}`))]);
  const services = await startMockServices(zipSync(Object.fromEntries(members), { level: 1 }), pairs / 2);
  const settings = {
    device: "cpu",
    opusApi: services.origin,
    languageModel: { endpoint: services.origin, model: "any" },
  };
  writeFileSync(join(folder, "temporal.config.ts"), `export default ${JSON.stringify(settings)};`);
  writeFileSync(join(folder, "all.ts"), experiment(pairs, few));
  return services;
}
