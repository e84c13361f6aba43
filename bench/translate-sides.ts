// The translators that the benchmark times. Each is a process that loads the model once. For each line of settings
// that it reads, it translates the whole input and writes a line with its time and its translations.

import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { loadDescription, shapeOfModel } from "../model/saved-model.ts";
import { compilePipeline } from "../text/pipeline.ts";
import { END_ID } from "../text/subwords/pieces.ts";
import { torchEnvironment } from "../toolchain/libtorch.ts";
import { packageRoot } from "../toolchain/package-root.ts";
import { tunedVariables } from "./opennmt.ts";
import { kunar, peerFile } from "./programs.ts";
import type { Workload } from "./translate-workloads.ts";

export type Settings = Record<string, string | number>;

export interface Timing {
  seconds: number;
  texts: string[];
  /** How many pieces it wrote, if it says. */
  pieces?: number;
}

export interface Side {
  name: string;
  /** Values to try for each setting, the likeliest first. */
  choices: Record<string, (string | number)[]>;
  translate(settings: Settings): Promise<Timing>;
  end(): void;
}

function serve(name: string, program: string, args: string[], variables: Record<string, string> = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...variables } });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  let log = "";
  child.stderr.on("data", (chunk) => (log += chunk));
  child.stdin.on("error", () => {});
  async function translate(settings: Settings) {
    child.stdin.write(`${JSON.stringify(settings)}\n`);
    const { value, done } = await replies.next();
    if (done) throw new Error(`${name} failed:\n${log}`);
    return JSON.parse(value);
  }
  return { name, choices: {}, translate, end: () => void child.stdin.end() };
}

export async function startSides({ model, sources, maxLength }: Workload, folder: string, python: string) {
  const threads = availableParallelism();
  const description = loadDescription(model);
  const { vocabulary, sides } = description;
  const prepare = compilePipeline(sides.source.pipeline);
  const [texts, ids] = [join(folder, "texts.json"), join(folder, "ids.json")];
  writeFileSync(texts, JSON.stringify(sources));
  writeFileSync(
    ids,
    JSON.stringify(sources.map((text) => [...vocabulary.source.encode(prepare(text).trim()), END_ID])),
  );
  const order = { model, folder, texts, ids, threads, maxLength, shape: shapeOfModel(description) };
  await Promise.all(
    ["int8", "fp32"].map((precision) => kunar(["export", model, precision, "--precision", precision], folder)),
  );

  const forTorch = await torchEnvironment({ device: "cpu", threads });
  const script = join(packageRoot, "bench", "kunar-translator.js");
  const ours = (engine: string, path: string, variables?: Record<string, string>): Side =>
    serve(`Kunar ${engine}`, process.execPath, [script, engine, JSON.stringify({ ...order, model: path })], variables);
  function peer(name: string, engine: string, choices: Side["choices"]): Side {
    const side = serve(name, python, [peerFile("translate_peers.py"), engine, JSON.stringify(order)], tunedVariables);
    async function translate(settings: Settings): Promise<Timing> {
      const { ids: found, ...times } = (await side.translate(settings)) as Timing & { ids: number[][] };
      return {
        ...times,
        texts: found.map((each) => vocabulary.target.decode(each).trim()),
        pieces: found.flat().length,
      };
    }
    return { ...side, choices, translate };
  }
  return {
    int8: ours("int8", join(folder, "int8")),
    fp32: ours("fp32", join(folder, "fp32")),
    libtorch: ours("libtorch", model, forTorch),
    ctranslate2: peer("CTranslate2 int8", "ctranslate2", {
      batchTokens: [1024, 256, 512, 2048],
      threadsEach: [...new Set([1, threads])],
    }),
    opennmt: peer("OpenNMT-py 3.5.1", "opennmt", { precision: ["fp32"], batchTokens: [2048, 512] }),
    opennmtInt8: peer("OpenNMT-py with int8 layers", "opennmt", { precision: ["int8"], batchTokens: [2048, 512] }),
  };
}
