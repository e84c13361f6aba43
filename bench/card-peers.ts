// The standard configuration of Gillholm's study, and the peers' training of it on a card.
import { presets } from "../plan/presets.ts";
import { trainEole } from "./eole.ts";
import { trainOpenNmt } from "./opennmt.ts";
import { fromReports, type TrainingCorpus } from "./training-rates.ts";

export const standard = { ...presets.base, tiedEmbeddings: false, dropout: 0.1, labelSmoothing: 0.1 };

export const hindi: TrainingCorpus = {
  name: "Hindi-English",
  files: ["mix-hi-en/train.hi.gz", "mix-hi-en/train.en.gz"],
  generatedWords: 20,
  pieces: 32_768,
};

const { batchTokens, accumulate, attentionDropout } = standard;

const onCard = {
  world_size: 1,
  gpu_ranks: [0],
  num_workers: 6,
  attention_dropout: [attentionDropout],
  batch_size_multiple: 8,
  accum_count: [accumulate],
};

/** The same update in one batch, which is how Kunar makes it. */
export const merged = { batch_size: batchTokens * accumulate, accum_count: [1] };

/** Each makes three reports of `updates` updates. */
export const cardPeers = (python: string, folder: string) => ({
  async openNmt(updates: number, more: object = {}) {
    const briefly = { train_steps: 3 * updates, report_every: updates };
    const options = { ...onCard, model_dtype: "fp16", ...briefly, ...more };
    return fromReports(await trainOpenNmt(python, folder, standard, options)).rate;
  },
  async eole(updates: number, more: object = {}) {
    return fromReports(await trainEole(python, folder, standard, 3 * updates, updates, { ...onCard, ...more })).rate;
  },
});
