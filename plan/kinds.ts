import type { InitializeOptions } from "./origin.ts";
import type { RoundTripOptions, SynthesizeOptions } from "./steps/back-translate.ts";
import type {
  ExamplesOptions,
  LexiconOptions,
  OutputOptions,
  PromptOptions,
  SubstituteOptions,
} from "./steps/baselines.ts";
import type { DictionaryOptions, MergeOptions } from "./steps/dictionaries.ts";
import type { CoverageOptions, InduceOptions } from "./steps/dictionary-and-text.ts";
import type { AlignOptions, AlternateOptions, AsDocumentsOptions, DocumentsOptions } from "./steps/documents.ts";
import type { CompareOptions } from "./steps/evaluate.ts";
import type { ExportOptions } from "./steps/export.ts";
import type { FilterOptions } from "./steps/filter.ts";
import type { OverlapOptions, SharingWordsOptions } from "./steps/loanwords.ts";
import type { OpusOptions } from "./steps/opus.ts";
import type { PretrainedOptions } from "./steps/pretrained.ts";
import type { ReverseOptions } from "./steps/reverse.ts";
import type { SegmenterOptions } from "./steps/segmenter.ts";
import type { ConcatOptions, ExcludeOptions, SampleOptions, SplitOptions } from "./steps/select.ts";
import type { Languages, LoadOptions, PairsOptions, ReadOptions } from "./steps/sources.ts";
import type { SubwordsOptions } from "./steps/subwords.ts";
import type { TagOptions } from "./steps/tag.ts";
import type { ChooseTermsOptions, TerminologyOptions, WithholdOptions } from "./steps/terminology.ts";
import type { RewriteOptions } from "./steps/text.ts";
import type { TrainOptions } from "./steps/train.ts";
import type { ScoreOptions, TranslateOptions } from "./steps/translate.ts";
import type { ContrastOptions, ReplaceOptions, TwinsOptions } from "./steps/varieties.ts";
import type { MapVectorsOptions, ReadVectorsOptions, WordVectorsOptions } from "./steps/vectors.ts";
import type { AnnotateOptions, EncodeOptions } from "./token-streams.ts";

/** Each kind's options as they stand in a plan: checked, and with defaults filled in. */
export interface StepOptions {
  read: ReadOptions;
  opus: OpusOptions;
  pairs: PairsOptions;
  load: LoadOptions;
  pretrained: PretrainedOptions;
  normalize: RewriteOptions;
  transliterate: RewriteOptions;
  filter: FilterOptions;
  split: SplitOptions;
  exclude: ExcludeOptions;
  sample: SampleOptions;
  concat: ConcatOptions;
  tag: TagOptions;
  reverse: ReverseOptions;
  synthesize: SynthesizeOptions;
  roundtrip: RoundTripOptions;
  subwords: SubwordsOptions;
  annotate: AnnotateOptions;
  encode: EncodeOptions;
  initialize: InitializeOptions;
  train: TrainOptions;
  translate: TranslateOptions;
  score: ScoreOptions;
  export: ExportOptions;
  lexicon: LexiconOptions;
  substitute: SubstituteOptions;
  examples: ExamplesOptions;
  prompt: PromptOptions;
  output: OutputOptions;
  compare: CompareOptions;
  documents: DocumentsOptions;
  align: AlignOptions;
  asDocuments: AsDocumentsOptions;
  alternate: AlternateOptions;
  overlap: OverlapOptions;
  sharingWords: SharingWordsOptions;
  dictionary: DictionaryOptions;
  invert: Languages;
  senses: Languages;
  merge: MergeOptions;
  glosses: Languages;
  pivot: Languages;
  induce: InduceOptions;
  entries: Languages;
  coverage: CoverageOptions;
  segmenter: SegmenterOptions;
  targetOnly: Record<never, never>;
  wordVectors: WordVectorsOptions;
  readVectors: ReadVectorsOptions;
  mapVectors: MapVectorsOptions;
  replace: ReplaceOptions;
  twins: TwinsOptions;
  contrast: ContrastOptions;
  choose: ChooseTermsOptions;
  withhold: WithholdOptions;
  terminology: TerminologyOptions;
}

export type StepKind = keyof StepOptions;

export interface KindDefinition<Option extends PropertyKey = string> {
  /** Raise it when the same inputs and options would now give another result. */
  version: number;
  outputs: readonly string[];
  /** Whether it computes on libtorch. */
  tensors?: boolean;
  /** Options that cannot change the result, and so stay out of the key. */
  unkeyed?: readonly Option[];
  /** Options that only say when to stop. Steps that differ in nothing else share their checkpoints. */
  limits?: readonly Option[];
}

const definitions: { [Kind in StepKind]: KindDefinition<keyof StepOptions[Kind]> } = {
  read: { version: 1, outputs: ["corpus"], unkeyed: ["paths"] },
  opus: { version: 1, outputs: ["corpus"], unkeyed: ["include", "exclude", "versions", "archives"] },
  pairs: { version: 1, outputs: ["corpus"] },
  load: { version: 1, outputs: ["model", "optimizer", "seen"], unkeyed: ["reference"] },
  pretrained: {
    version: 1,
    outputs: ["model", "optimizer", "seen"],
    unkeyed: ["reference", "revision", "facts", "download"],
  },
  normalize: { version: 1, outputs: ["corpus"] },
  transliterate: { version: 1, outputs: ["corpus"] },
  filter: { version: 1, outputs: ["corpus", "dropped"], unkeyed: ["custom"] },
  split: { version: 1, outputs: ["train", "dev", "test", "dropped"], unkeyed: ["keep"] },
  exclude: { version: 1, outputs: ["corpus", "dropped"] },
  sample: { version: 1, outputs: ["corpus", "dropped"] },
  concat: { version: 1, outputs: ["corpus"] },
  tag: { version: 1, outputs: ["corpus"] },
  reverse: { version: 1, outputs: ["corpus"] },
  synthesize: { version: 1, outputs: ["corpus"] },
  roundtrip: { version: 1, outputs: ["corpus", "dropped"] },
  annotate: { version: 2, outputs: ["tokens", "dropped"] },
  subwords: { version: 1, outputs: ["vocabulary"] },
  encode: { version: 1, outputs: ["tokens", "dropped"] },
  initialize: { version: 2, outputs: ["model", "optimizer", "vocabulary"], tensors: true },
  train: {
    version: 1,
    outputs: ["model", "optimizer", "curve"],
    tensors: true,
    unkeyed: ["checkpointSeconds"],
    limits: ["maxSteps", "patience"],
  },
  translate: { version: 1, outputs: ["translations"], tensors: true },
  score: { version: 1, outputs: ["likelihoods"], tensors: true },
  export: { version: 1, outputs: ["export"] },
  lexicon: { version: 1, outputs: ["lexicon"] },
  substitute: { version: 1, outputs: ["translations"] },
  examples: { version: 1, outputs: ["corpus"] },
  prompt: { version: 2, outputs: ["translations"], unkeyed: ["concurrency"] },
  output: { version: 1, outputs: ["translations"], unkeyed: ["path"] },
  compare: { version: 1, outputs: ["scores"], unkeyed: ["curve"] },
  documents: { version: 1, outputs: ["documents"], unkeyed: ["paths"] },
  align: { version: 1, outputs: ["corpus", "dropped", "links"] },
  asDocuments: { version: 1, outputs: ["documents"] },
  alternate: { version: 1, outputs: ["corpus", "dropped"] },
  overlap: { version: 1, outputs: ["overlap"] },
  sharingWords: { version: 1, outputs: ["corpus", "dropped"] },
  dictionary: { version: 1, outputs: ["dictionary", "dropped"], unkeyed: ["paths"] },
  invert: { version: 1, outputs: ["dictionary", "dropped"] },
  senses: { version: 1, outputs: ["dictionary", "dropped"] },
  merge: { version: 1, outputs: ["dictionary", "dropped"] },
  glosses: { version: 1, outputs: ["corpus"] },
  pivot: { version: 1, outputs: ["dictionary", "dropped"] },
  induce: { version: 1, outputs: ["dictionary", "dropped"] },
  entries: { version: 1, outputs: ["corpus"] },
  coverage: { version: 1, outputs: ["missing"] },
  segmenter: { version: 1, outputs: ["segmenter"] },
  targetOnly: { version: 1, outputs: ["vocabulary"] },
  wordVectors: { version: 1, outputs: ["vectors"] },
  readVectors: { version: 1, outputs: ["vectors"], unkeyed: ["path"] },
  mapVectors: { version: 1, outputs: ["vectors"] },
  replace: { version: 1, outputs: ["translations"] },
  twins: { version: 1, outputs: ["variety", "standard", "cases"] },
  contrast: { version: 1, outputs: ["terms", "sentences"] },
  choose: { version: 1, outputs: ["dictionary"] },
  withhold: { version: 1, outputs: ["corpus", "dropped"] },
  terminology: { version: 1, outputs: ["terms", "sentences"] },
};

export const stepKinds: Record<StepKind, KindDefinition> = definitions;
