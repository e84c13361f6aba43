// What steps return. A handle holds no data: it names an output that the plan will produce.
import type { Architecture } from "./architecture.ts";
import { UserError } from "./errors.ts";
import type { OutputRef } from "./plan.ts";
import type { TextStage } from "./steps/text.ts";
import type { TranslateOptions } from "./steps/translate.ts";
import type { PairStream, TextStream } from "./token-streams.ts";

/** One language of a corpus, and the stages that turn its original text into its working text. */
export interface Side {
  language: string;
  pipeline: TextStage[];
  /** Of a source: every tag that stands before a row's working text. */
  tags?: string[];
  /** Of a source with tags: those that new text gets, with spaces between them. Absent if a choice is needed. */
  defaultTag?: string;
  /** Of a target: the language that each choice of tags asks for. */
  byTag?: Record<string, string>;
}

export interface Sides {
  source: Side;
  target: Side;
}

export type SideName = keyof Sides;

export interface Corpus extends Sides {
  type: "corpus";
  name: string;
  ref: OutputRef;
}

/** Monolingual text. It is stored as a corpus whose targets are empty. */
export interface Text {
  type: "text";
  name: string;
  ref: OutputRef;
  source: Side;
}

export interface Splits {
  type: "splits";
  name: string;
  train: Corpus;
  dev: Corpus;
  test: Corpus;
}

export interface Vocabulary {
  type: "vocabulary";
  ref: OutputRef;
  /** The vocabulary that its pieces were chosen from. A parent that has that one can pass them on. */
  partOf?: OutputRef;
}

/** Entries are raw text. Whatever uses them puts them through its own corpus's text steps. */
export interface Dictionary {
  type: "dictionary";
  name: string;
  ref: OutputRef;
  source: string;
  target: string;
}

/** A way to find the words of text that has no spaces between them. */
export interface Segmenter {
  type: "segmenter";
  ref: OutputRef;
}

export interface Vectors {
  type: "vectors";
  name: string;
  ref: OutputRef;
  /** Unknown for those in a file. */
  dimensions?: number;
  /** The text that they were learnt from. */
  seen: OutputRef[];
}

/** Pairs of documents whose sentences are not aligned. */
export interface Documents {
  type: "documents";
  name: string;
  ref: OutputRef;
  source: string;
  target: string;
}

export interface Model {
  type: "model";
  name: string;
  ref: OutputRef;
  optimizer: OutputRef;
  /** The corpora that it and its ancestors trained on. */
  seen: OutputRef[];
  /** The dev and test sets that it and its ancestors were trained with. */
  heldOut?: OutputRef[];
  /** This and `planned` are absent for a saved model, whose files are not read while planning. */
  sides?: Sides;
  planned?: {
    architecture: Partial<Architecture>;
    vocabulary: OutputRef;
    /** All that its vocabulary has. */
    tags: string[];
    /** Its main corpus, or after pre-training its texts. */
    trainedOn: PairStream | TextStream[];
  };
}

export interface Translations {
  type: "translations";
  ref: OutputRef;
}

export interface Comparison {
  type: "comparison";
  ref: OutputRef;
}

/** A way to translate that is not one model: an ensemble, a baseline, another tool's output. */
export interface OtherSystem {
  type: "system";
  name: string;
  /** The corpora that it learnt from. */
  seen: OutputRef[];
  /** It also learnt from data that nobody can check. */
  unknownTraining?: boolean;
  heldOut?: OutputRef[];
  sourceLanguage?: string;
  targetLanguage?: string;
  /** The stages that the targets it learnt from went through, and that its translations therefore show. */
  targetPipeline?: TextStage[];
  /** Adds the step that translates `corpus`, and names its `translations` output. */
  translate(corpus: Corpus, search: TranslateOptions): OutputRef;
  /** Adds the step that gives each pair of `corpus` its log-probability. Only models can. */
  score?(corpus: Corpus): OutputRef;
  underTag?(tag: string): OtherSystem;
  knownTags?: string[];
}

/** Anything that `compare` can score. */
export type System = Model | OtherSystem;

type Handle =
  | Dictionary
  | Segmenter
  | Vectors
  | Documents
  | Corpus
  | Text
  | Splits
  | Vocabulary
  | Model
  | OtherSystem
  | Translations
  | Comparison;

const descriptions: Record<Handle["type"], string> = {
  corpus: "a corpus",
  text: "monolingual text",
  splits: "the result of split()",
  vocabulary: "a vocabulary",
  dictionary: "a dictionary",
  segmenter: "a segmenter",
  vectors: "word vectors",
  documents: "unaligned documents",
  model: "a model",
  system: "a system",
  translations: "translations",
  comparison: "a comparison",
};

export function isHandle<Type extends Handle["type"]>(
  value: unknown,
  ...types: Type[]
): value is Extract<Handle, { type: Type }> {
  return types.includes((value as { type?: Type } | undefined)?.type as Type);
}

/** Experiments are loaded without a type check, so wrong wiring must also fail at run time. */
export function expectHandle<Type extends Handle["type"]>(
  where: string,
  value: unknown,
  ...types: Type[]
): Extract<Handle, { type: Type }> {
  if (isHandle(value, ...types)) return value;
  const given = descriptions[(value as Handle | undefined)?.type as Handle["type"]] ?? typeof value;
  const wanted = types.map((type) => descriptions[type]).join(" or ");
  const hint = isHandle(value, "splits") ? " Choose its .train, .dev or .test." : "";
  throw new UserError(`${where}: expected ${wanted}, but got ${given}.${hint}`);
}

export function trainingPart<Rows extends Corpus | Text = Corpus>(data: Rows | Splits): Rows | Corpus {
  return data.type === "splits" ? data.train : data;
}

export function sidesOf({ source, target }: Sides): Sides {
  return { source, target };
}

export function directionOf({ source, target }: Sides): string {
  return `${source.language}-${target.language}`;
}

/** Two corpora that are used as one must have had the same steps. */
export function checkSameSteps(where: string, names: [string, string], side: Side, other: Side, remedy: string): void {
  if (haveSameSteps(side, other)) return;
  const theirs = other.language === side.language ? "" : `the ${other.language} text `;
  throw new UserError(
    `${where}: the ${side.language} text of ${names[0]} and ${theirs}of ${names[1]} was normalised or ` +
      `transliterated differently. ${remedy}`,
  );
}

export const haveSameSteps = (a: Side, b: Side) => isSame(stepsOf(a), stepsOf(b));

const stepsOf = ({ pipeline }: Side) => pipeline.map((stage) => ({ ...stage, language: undefined }));

export const isSame = <Value>(a: Value, b: Value) => JSON.stringify(a) === JSON.stringify(b);

export const distinct = <Item>(items: Item[]) => [
  ...new Map(items.map((item) => [JSON.stringify(item), item])).values(),
];
