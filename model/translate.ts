// From working text to working text, on any decoder.
import { setImmediate } from "node:timers/promises";
import type { TranslateOptions } from "../plan/steps/evaluate.ts";
import { MAX_POSITIONS } from "../tensor/operations.ts";
import { SPACE_MARK } from "../text/subwords/pieces.ts";
import type { Tokenizer } from "../text/subwords/tokenizer.ts";
import type { Vocabulary } from "../text/subwords/vocabulary.ts";
import { withEnd } from "./batch.ts";
import { type Decoder, search } from "./search.ts";

export interface TranslationControl extends TranslateOptions {
  signal?: AbortSignal;
  /** Told the share of the work that is done, after each batch. */
  onProgress?(share: number): void;
}

/** A longer text is translated in segments. Its translation, at up to three times the length, must fit the model. */
const LONGEST_SEGMENT = 256;

/** Source tokens times hypotheses. */
const BATCH_TOKENS = 12_000;

const limitFor = (sourceLength: number) => Math.min(MAX_POSITIONS, 3 * sourceLength + 10);

/** One line for each text, in the same order. A blank text gives an empty line. */
export async function translateTexts(
  decoder: Decoder,
  vocabulary: Vocabulary,
  texts: readonly string[],
  { beam, lengthPenalty, signal, onProgress }: TranslationControl,
): Promise<string[]> {
  const segmentsOfTexts = texts.map((text) =>
    segment(vocabulary.source.encode(text.trim()), vocabulary.source).map((ids) => ({ ids: withEnd(ids), output: "" })),
  );
  const queue = segmentsOfTexts.flat().sort((a, b) => b.ids.length - a.ids.length);
  for (let done = 0; done < queue.length; ) {
    const batch = queue.slice(done, done + Math.ceil(BATCH_TOKENS / (beam * queue[done]!.ids.length)));
    const sources = batch.map(({ ids }) => ids);
    const outputs = await search(decoder, sources, { beam, lengthPenalty, limitFor });
    for (const [index, item] of batch.entries()) item.output = vocabulary.target.decode(outputs[index]!);
    done += batch.length;
    onProgress?.(done / queue.length);
    await setImmediate();
    signal?.throwIfAborted();
  }
  return segmentsOfTexts.map((segments) =>
    segments.map(({ output }) => output.replace(/[\r\n]+/g, " ").trim()).join(" "),
  );
}

/** Cuts after a sentence if it can, and otherwise between words. Nothing is left out. */
function segment(ids: number[], tokenizer: Tokenizer): number[][] {
  const endsSentence = (index: number) => /[\p{Sentence_Terminal}།]$/u.test(tokenizer.piece(ids[index - 1]!));
  const startsWord = (index: number) => tokenizer.piece(ids[index]!).startsWith(SPACE_MARK);
  const segments: number[][] = [];
  for (let start = 0; start < ids.length; ) {
    let end = start + LONGEST_SEGMENT;
    if (end < ids.length) {
      const places = Array.from({ length: LONGEST_SEGMENT / 2 }, (_, back) => end - back);
      end = places.find(endsSentence) ?? places.find(startsWord) ?? end;
    }
    segments.push(ids.slice(start, end));
    start = end;
  }
  return segments;
}
