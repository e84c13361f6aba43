// From working text to working text, on any searcher.
import { setImmediate } from "node:timers/promises";
import type { TranslateOptions } from "../plan/steps/translate.ts";
import { END_ID } from "../text/subwords/pieces.ts";
import type { Vocabulary } from "../text/subwords/vocabulary.ts";
import type { Found } from "./search.ts";
import type { Searcher } from "./searcher.ts";
import { segmentsOf } from "./segments.ts";

export interface TranslationControl extends TranslateOptions {
  signal?: AbortSignal;
  /** Told the share of the work that is done, after each batch. */
  onProgress?(share: number): void;
}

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
  searcher: Searcher,
  vocabulary: Vocabulary,
  texts: readonly string[],
  control: TranslationControl,
): Promise<Translation[][]> {
  const { nBest = 1, sampling } = control;
  const draws = Array.from({ length: sampling ? nBest : 1 }, (_, draw) => draw);
  const work = texts.map((text) => {
    const pieces = segmentsOf(text, vocabulary.source, control.splitOver);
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
    return { text: lines.join(" "), score: chosen.reduce((sum, { score }) => sum + score / chosen.length, 0) };
  };
  return work.map((drawn) =>
    drawn.flatMap((segments) => {
      const available = segments.reduce((most, { found }) => Math.max(most, found.length), 1);
      return Array.from({ length: Math.min(nBest, available) }, (_, rank) => join(segments, rank));
    }),
  );
}

async function searchInBatches(searcher: Searcher, segments: Segment[], control: TranslationControl): Promise<void> {
  const { lengthPenalty, sampling, maxLength, signal, onProgress } = control;
  const beam = sampling ? 1 : Math.max(control.beam, control.nBest ?? 1);
  // The longest first, so that the lanes end together.
  const queue = segments.sort((a, b) => b.ids.length - a.ids.length);
  let [taken, done] = [0, 0];
  let failure: { error: unknown } | undefined;

  async function work(): Promise<void> {
    while (taken < queue.length && !failure) {
      signal?.throwIfAborted();
      const size = Math.ceil(Math.min(searcher.batch.tokens / queue[taken]!.ids.length, searcher.batch.rows / beam));
      const batch = queue.slice(taken, taken + size);
      taken += batch.length;
      const [sources, draws] = [batch.map(({ ids }) => ids), batch.map(({ draw }) => draw)];
      const results = await searcher.search({ sources, draws, beam, lengthPenalty, sampling, maxLength });
      for (const [index, found] of results.entries()) batch[index]!.found = found;
      done += batch.length;
      onProgress?.(done / queue.length);
      await setImmediate();
    }
  }
  // Every lane is waited for even after a failure, so that the searcher is idle when this returns.
  await Promise.all(Array.from({ length: searcher.lanes }, () => work().catch((error) => (failure ??= { error }))));
  if (failure) throw failure.error;
}
