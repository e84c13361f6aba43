// From working text to working text, on any searcher.
import { setImmediate } from "node:timers/promises";
import type { TranslateOptions } from "../../plan/steps/translate.ts";
import { splitLeadingTags } from "../../text/leading-tags.ts";
import { END_ID } from "../../text/subwords/pieces.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";
import type { Vocabulary } from "../../text/subwords/vocabulary.ts";
import type { SourceText } from "../batch.ts";
import type { Found } from "./search.ts";
import type { Searcher } from "./searcher.ts";
import { segmentsOf } from "./segments.ts";

export interface TranslationControl extends TranslateOptions {
  /** Those of these that a text starts with go before each of its segments. */
  leadingTags?: readonly string[];
  signal?: AbortSignal;
  /** Told the share of the work that is done, after each batch. */
  onProgress?(share: number): void;
}

export interface Translation {
  text: string;
  /** The log-probability over the length to the power of the length penalty; for a long text, its segments' mean. */
  score: number;
  /** From 0 to 1: the geometric mean of its pieces' probabilities, whatever the length penalty. */
  confidence: number;
}

interface Segment {
  ids: number[];
  /** Tells apart the samples of one text. */
  draw: number;
  found: Found[];
}

/** For each text in order, up to `nBest` translations of one line each. A blank text gives an empty line. */
export async function translateTexts(
  searcher: Searcher,
  vocabulary: Vocabulary,
  texts: readonly SourceText[],
  control: TranslationControl,
): Promise<Translation[][]> {
  const { nBest = 1, sampling } = control;
  const draws = Array.from({ length: sampling ? nBest : 1 }, (_, draw) => draw);
  const work = texts.map((text) => {
    const pieces = typeof text === "string" ? taggedSegmentsOf(text, vocabulary.source, control) : [text];
    return draws.map((draw) => pieces.map((ids): Segment => ({ ids: [...ids, END_ID], draw, found: [] })));
  });
  await searchInBatches(searcher, work.flat(2), control);

  const join = (segments: Segment[], rank: number): Translation => {
    const chosen = segments.map(({ found }) => found[rank] ?? found.at(-1)!);
    const lines = chosen.map(({ ids }) =>
      vocabulary.target
        .decode(ids)
        .replace(/[\r\n]+/g, " ")
        .trim(),
    );
    const score = chosen.reduce((sum, { score }) => sum + score / chosen.length, 0);
    return { text: lines.join(" "), score, confidence: confidenceOf(chosen, control.lengthPenalty) };
  };
  return work.map((drawn) =>
    drawn.flatMap((segments) => {
      const available = segments.reduce((most, { found }) => Math.max(most, found.length), 1);
      return Array.from({ length: Math.min(nBest, available) }, (_, rank) => join(segments, rank));
    }),
  );
}

function confidenceOf(chosen: Found[], lengthPenalty: number): number {
  let [logProbability, pieces] = [0, 0];
  for (const { length, score } of chosen) {
    logProbability += score * length ** lengthPenalty;
    pieces += length;
  }
  return Math.min(1, Math.exp(logProbability / Math.max(1, pieces)));
}

function taggedSegmentsOf(text: string, tokenizer: Tokenizer, { leadingTags, splitOver }: TranslationControl) {
  const [tags, rest] = splitLeadingTags(text, leadingTags);
  const first = tokenizer.encode(tags);
  return segmentsOf(rest, tokenizer, splitOver).map((ids) => [...first, ...ids]);
}

async function searchInBatches(searcher: Searcher, segments: Segment[], control: TranslationControl): Promise<void> {
  const { lengthPenalty, sampling, maxLength, signal, onProgress } = control;
  const beam = sampling ? 1 : Math.max(control.beam, control.nBest ?? 1);
  const batches = batchesOf(segments, beam, searcher.batch).values();
  let done = 0;
  let failure: { error: unknown } | undefined;

  async function work(): Promise<void> {
    for (const batch of batches) {
      if (failure) return;
      signal?.throwIfAborted();
      const [sources, draws] = [batch.map(({ ids }) => ids), batch.map(({ draw }) => draw)];
      const results = await searcher.search({ sources, draws, beam, lengthPenalty, sampling, maxLength });
      for (const [index, found] of results.entries()) batch[index]!.found = found;
      done += batch.length;
      onProgress?.(done / segments.length);
      await setImmediate();
    }
  }
  // Every lane is waited for even after a failure, so that the searcher is idle when this returns.
  await Promise.all(Array.from({ length: searcher.lanes }, () => work().catch((error) => (failure ??= { error }))));
  if (failure) throw failure.error;
}

/** By length, the longest first. They are equally full and even in number, so that lanes end together. */
function batchesOf(segments: Segment[], beam: number, { tokens, rows }: Searcher["batch"]): Segment[][] {
  const shareOf = ({ ids }: Segment) => Math.max(ids.length / tokens, beam / rows);
  const total = segments.reduce((sum, segment) => sum + shareOf(segment), 0);
  const count = total < 0.25 ? 1 : 2 * Math.ceil(total / 2);
  const batches: Segment[][] = [];
  let [before, padded] = [0, Infinity];
  for (const segment of segments.toSorted((a, b) => b.ids.length - a.ids.length)) {
    // Attention pads every source to its batch's longest, so a few long ones do not take in many short ones.
    if (before >= (batches.length * total) / count || padded > 2) {
      batches.push([]);
      padded = 0;
    }
    batches.at(-1)!.push(segment);
    before += shareOf(segment);
    padded += shareOf(batches.at(-1)![0]!);
  }
  return batches;
}
