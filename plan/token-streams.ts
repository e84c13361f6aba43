// What a training reads: pairs to translate, or text to restore from noise. Each becomes a step that writes token ids.
import { addStep } from "./builder.ts";
import type { Corpus, Text } from "./handles.ts";
import type { Noise } from "./noise.ts";
import type { OutputRef } from "./plan.ts";
import type { TextStage } from "./steps/text.ts";

export interface EncodeOptions {
  maxLength: number;
}

export interface AnnotateOptions extends EncodeOptions {
  /** The side of the dictionary that this text's language is on, and the stages that each side goes through. */
  inject?: { found: "source" | "target"; own: TextStage[]; other: TextStage[] };
}

export interface PairStream extends EncodeOptions {
  corpus: Corpus;
  noise?: undefined;
}

export interface TextStream extends AnnotateOptions {
  corpus: Text;
  noise: Noise;
  /** Empty without `inject`. */
  dictionary: OutputRef[];
}

export function tokensOf(stream: PairStream | TextStream, vocabulary: [OutputRef]): OutputRef {
  const { corpus, maxLength } = stream;
  const inputs = { corpus: [corpus.ref], vocabulary };
  if (!stream.noise) return addStep("encode", corpus.name, { maxLength }, inputs)("tokens");
  const { inject, dictionary } = stream;
  return addStep("annotate", corpus.name, { maxLength, inject }, { ...inputs, dictionary })("tokens");
}
