// eole, OpenNMT-py's successor. Unlike Sockeye and JoeyNMT, it trains in bf16 on a CPU.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../toolchain/cache.ts";
import { dataOptions, learningOptions, type ModelSettings, tunedVariables, tyingOptions } from "./opennmt.ts";
import { withPeakMemory } from "./process-watch.ts";
import { installPeer, run } from "./programs.ts";

export function installEole(report: Report): Promise<string> {
  const needs =
    "configargparse fastapi uvicorn aiohttp huggingface_hub protobuf pyonmttok pyyaml pillow pydantic regex requests " +
    "rich sacrebleu safetensors sentencepiece six tokenizers tqdm jinja2 packaging";
  const pip = [["--no-deps", "eole==0.6.4", "torch-optimi"], needs.split(" ")];
  return installPeer({ name: "eole", conda: ["pytorch-cpu=2.13", "numpy>=2"], pip }, report);
}

/** Takes the same files as `trainOpenNmt`. */
export async function trainEole(
  python: string,
  folder: string,
  model: ModelSettings,
  updates: number,
  reportEvery: number,
  more: object = {},
) {
  const options = {
    ...dataOptions,
    seed: 1,
    report_every: reportEvery,
    model: {
      architecture: "transformer",
      layers: model.layers,
      hidden_size: model.width,
      heads: model.heads,
      transformer_ff: model.feedForward,
      ...tyingOptions(model),
      embeddings: { word_vec_size: model.width, position_encoding_type: "SinusoidalInterleaved" },
    },
    training: {
      model_path: "eole",
      train_steps: updates,
      compute_dtype: "bf16",
      log_attention_entropy: false,
      ...learningOptions(model),
      param_init_method: "xavier_uniform",
      ...more,
    },
  };
  writeFileSync(join(folder, "eole.yaml"), JSON.stringify(options));
  const args = ["-m", "eole.bin.main", "train", "-config", "eole.yaml"];
  return withPeakMemory(run(python, args, folder, tunedVariables));
}
