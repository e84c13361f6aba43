import type { StepKind } from "../plan/kinds.ts";
import { alignLoaders } from "./areas/align.ts";
import { dictionaryLoaders } from "./areas/dictionary.ts";
import { termsLoaders } from "./areas/terms.ts";
import { vectorsLoaders } from "./areas/vectors.ts";
import { wordsLoaders } from "./areas/words.ts";
import type { Step } from "./step.ts";

export type Loaders<Kinds extends StepKind> = { [Kind in Kinds]: () => Promise<Step<Kind>> };

// Imported on demand, so that only a compute process loads native code, and only what its step needs.
const loaders: Loaders<StepKind> = {
  ...vectorsLoaders,
  ...alignLoaders,
  ...dictionaryLoaders,
  ...wordsLoaders,
  ...termsLoaders,

  read: async () => (await import("./read.ts")).readStep,
  opus: async () => (await import("./opus.ts")).opusStep,
  pairs: async () => (await import("./pairs.ts")).pairsStep,
  load: async () => (await import("./load.ts")).loadStep,
  normalize: async () => (await import("./normalize.ts")).normalizeStep,
  transliterate: async () => (await import("./transliterate.ts")).transliterateStep,
  filter: async () => (await import("./filter.ts")).filterStep,
  split: async () => (await import("./split.ts")).splitStep,
  exclude: async () => (await import("./exclude.ts")).excludeStep,
  sample: async () => (await import("./sample.ts")).sampleStep,
  concat: async () => (await import("./concat.ts")).concatStep,
  tag: async () => (await import("./tag.ts")).tagStep,
  reverse: async () => (await import("./reverse.ts")).reverseStep,
  synthesize: async () => (await import("./synthesize.ts")).synthesizeStep,
  roundtrip: async () => (await import("./roundtrip.ts")).roundtripStep,
  annotate: async () => (await import("./annotate.ts")).annotateStep,
  score: async () => (await import("./score.ts")).scoreStep,
  subwords: async () => (await import("./subwords.ts")).subwordsStep,
  encode: async () => (await import("./encode.ts")).encodeStep,
  initialize: async () => (await import("./initialize.ts")).initializeStep,
  train: async () => (await import("./train.ts")).trainStep,
  translate: async () => (await import("./translate.ts")).translateStep,
  export: async () => (await import("./export.ts")).exportStep,
  lexicon: async () => (await import("./lexicon.ts")).lexiconStep,
  substitute: async () => (await import("./substitute.ts")).substituteStep,
  examples: async () => (await import("./examples.ts")).examplesStep,
  prompt: async () => (await import("./prompt.ts")).promptStep,
  output: async () => (await import("./output.ts")).outputStep,
  compare: async () => (await import("./compare.ts")).compareStep,
};

export function importStep<Kind extends StepKind>(kind: Kind): Promise<Step<Kind>> {
  return loaders[kind]();
}
