// From working text to working text, on any decoder.
import { setImmediate } from "node:timers/promises";
import type { TranslateOptions } from "../plan/steps/translate.ts";
import { MAX_POSITIONS } from "../tensor/operations.ts";
import { seededRandom } from "../tensor/random.ts";
import { SPACE_MARK } from "../text/subwords/pieces.ts";
import type { Tokenizer } from "../text/subwords/tokenizer.ts";
import type { Vocabulary } from "../text/subwords/vocabulary.ts";
import { withEnd } from "./batch.ts";
import { type Decoder, type Found, search } from "./search.ts";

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

export interface Translation {
  text: string;
  /** The log-probability over the length to the power of the length penalty; for a long text, its segments' mean. */
  score: number;
}

interface Segment {
  ids: number[];
  /** Tells apart the samples of one text. */
  draw: number;
  found: Found[];
}

/** For each text in order, up to `nBest` translations of one line each. A blank text gives an empty line. */
export async function translateTexts(
  decoder: Decoder,
  vocabulary: Vocabulary,
  texts: readonly string[],
  control: TranslationControl,
): Promise<Translation[][]> {
  const { nBest = 1, sampling } = control;
  const draws = Array.from({ length: sampling ? nBest : 1 }, (_, draw) => draw);
  const work = texts.map((text) => {
    const pieces = segment(vocabulary.source.encode(text.trim()), vocabulary.source);
    return draws.map((draw) => pieces.map((ids): Segment => ({ ids: withEnd(ids), draw, found: [] })));
  });
  await searchInBatches(decoder, work.flat(2), control);

  const join = (segments: Segment[], rank: number): Translation => {
    const chosen = segments.map(({ found }) => found[rank] ?? found.at(-1)!);
    const lines = chosen.map(({ ids }) =>
      vocabulary.target
        .decode(ids)
        .replace(/[\r\n]+/g, " ")
        .trim(),
    );
    return { text: lines.join(" "), score: chosen.reduce((sum, { score }) => sum + score / chosen.length, 0) };
  };
  return work.map((drawn) =>
    drawn.flatMap((segments) => {
      const available = Math.max(1, ...segments.map(({ found }) => found.length));
      return Array.from({ length: Math.min(nBest, available) }, (_, rank) => join(segments, rank));
    }),
  );
}

async function searchInBatches(decoder: Decoder, segments: Segment[], control: TranslationControl): Promise<void> {
  const { lengthPenalty, sampling, signal, onProgress } = control;
  const beam = sampling ? 1 : Math.max(control.beam, control.nBest ?? 1);
  const queue = segments.sort((a, b) => b.ids.length - a.ids.length);
  for (let done = 0; done < queue.length; ) {
    const batch = queue.slice(done, done + Math.ceil(BATCH_TOKENS / (beam * queue[done]!.ids.length)));
    const sources = batch.map(({ ids }) => ids);
    // Seeded by the text, so that a sample does not depend on its batch or shard.
    const randomFor = (index: number) => seededRandom(sampling!.seed, batch[index]!.draw, ...sources[index]!);
    const options = { beam, lengthPenalty, limitFor, sampling: sampling && { ...sampling, randomFor } };
    for (const [index, found] of (await search(decoder, sources, options)).entries()) batch[index]!.found = found;
    done += batch.length;
    onProgress?.(done / queue.length);
    await setImmediate();
    signal?.throwIfAborted();
  }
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
