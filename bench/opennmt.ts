// OpenNMT-py as a peer: its installation, and Kunar's training options under its names.

import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { allocatorVariables } from "../toolchain/allocator.ts";
import type { Report } from "../toolchain/cache.ts";
import { withPeakMemory } from "./process-watch.ts";
import { installPeer, run } from "./programs.ts";

/** On a current PyTorch, which is no slower than the 2.2 that it asks for, so that both sides have the same kernels. */
export function installOpenNmt(report: Report): Promise<string> {
  const needs = "configargparse ctranslate2 tensorboard pyonmttok pyyaml sacrebleu rapidfuzz pyahocorasick";
  const pip = [
    ["--no-deps", "OpenNMT-py==3.5.1"],
    ["numpy<2", ...needs.split(" "), "fasttext-wheel", "spacy<3.8", "click", "six"],
  ];
  return installPeer({ name: "opennmt", conda: ["pytorch-cpu=2.13", "numpy<2"], pip }, report);
}

export interface ModelSettings {
  layers: number;
  width: number;
  heads: number;
  feedForward: number;
  dropout: number;
  labelSmoothing: number;
  batchTokens: number;
  tiedEmbeddings?: boolean;
}

export interface LstmSettings extends Omit<ModelSettings, "heads" | "feedForward"> {
  embeddingSize: number;
  clipNorm: number;
}

type AnySettings = ModelSettings | LstmSettings;

/** What `writePieces` leaves. eole has these and the learning options under the same names. */
export const dataOptions = {
  data: { corpus: { path_src: "pieces.source", path_tgt: "pieces.target" } },
  src_vocab: "pieces.vocabulary",
  share_vocab: true,
};

export const learningOptions = (model: AnySettings) => ({
  dropout: [model.dropout],
  attention_dropout: [0],
  label_smoothing: model.labelSmoothing,
  batch_type: "tokens",
  batch_size: model.batchTokens,
  normalization: "tokens",
  // Large buckets give it the least padding.
  bucket_size: 32_768,
  num_workers: 0,
  optim: "adam",
  decay_method: "noam",
  learning_rate: 1,
  warmup_steps: 400,
  max_grad_norm: "clipNorm" in model ? model.clipNorm : 0,
});

export const tyingOptions = ({ tiedEmbeddings = true }: ModelSettings) => ({
  share_embeddings: tiedEmbeddings,
  share_decoder_embeddings: tiedEmbeddings,
});

function networkOptions(model: AnySettings) {
  if ("embeddingSize" in model) {
    const attention = { global_attention: "general", input_feed: 1 };
    return {
      encoder_type: "rnn",
      decoder_type: "rnn",
      rnn_type: "LSTM",
      word_vec_size: model.embeddingSize,
      ...attention,
    };
  }
  return {
    ...tyingOptions(model),
    encoder_type: "transformer",
    decoder_type: "transformer",
    self_attn_type: "scaled-dot",
    position_encoding: true,
    word_vec_size: model.width,
    heads: model.heads,
    transformer_ff: model.feedForward,
  };
}

/** Returns Python's arguments for that training. */
export function configureOpenNmt(folder: string, model: AnySettings, more: object): string[] {
  const options = {
    ...dataOptions,
    layers: model.layers,
    hidden_size: model.width,
    ...networkOptions(model),
    ...learningOptions(model),
    param_init: 0,
    param_init_glorot: true,
    save_model: "opennmt",
    seed: 1,
    ...more,
  };
  writeFileSync(join(folder, "opennmt.yaml"), JSON.stringify(options));
  return ["-m", "onmt.bin.train", "-config", "opennmt.yaml"];
}

/** A peer on PyTorch gets the threads and the allocator settings that Kunar gives itself. */
export const tunedVariables = {
  OMP_NUM_THREADS: String(availableParallelism()),
  MKL_NUM_THREADS: String(availableParallelism()),
  ...allocatorVariables,
};

/** Trains on FOLDER/pieces.source and pieces.target, with the pieces listed in FOLDER/pieces.vocabulary. */
export async function trainOpenNmt(python: string, folder: string, model: AnySettings, more: object) {
  return withPeakMemory(run(python, configureOpenNmt(folder, model, more), folder, tunedVariables));
}
