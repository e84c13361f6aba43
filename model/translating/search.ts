import type { Random } from "../../tensor/random.ts";
import { END_ID, START_ID } from "../../text/subwords/tokenizer.ts";

/** For each hypothesis in turn, its likeliest next pieces, best first. */
export interface Continuations {
  ids: ArrayLike<number>;
  logProbabilities: ArrayLike<number>;
}

/** A model in the middle of a batch. Every sentence in it has equally many hypotheses, in consecutive rows. */
export interface Decoder {
  /** The pieces that it chooses from in the present batch. */
  readonly vocabularySize: number;
  /** Begins a batch, with one hypothesis for each sentence. */
  start(sources: number[][]): Promise<void>;
  /** Feeds each hypothesis its latest piece, and gives `count` continuations for each. */
  step(ids: Int32Array, count: number): Promise<Continuations>;
  /**
   * Row `n` goes on from row `rows[n]`. If some sentences have ended, `sentences` lists the others by their old place.
   * The last ones fill the gaps and the rest stay where they are, so that little has to be moved.
   */
  reorder(rows: Int32Array, sentences?: Int32Array): Promise<void>;
}

export interface SearchOptions {
  beam: number;
  lengthPenalty: number;
  /** The most pieces in the translation of a source of this many. */
  limitFor(sourceLength: number): number;
  /** Draws each piece from the `topK` likeliest instead of searching. The beam must be 1. */
  sampling?: { topK: number; temperature: number; randomFor(sentence: number): Random };
}

/** `score` is the log-probability over the length to the power of the length penalty. */
export interface Found {
  ids: number[];
  /** With the end mark, which a translation that was cut off lacks. */
  length: number;
  score: number;
}

interface Hypothesis {
  previous?: Hypothesis;
  id: number;
  logProbability: number;
  /** The decoder's row that it continues. */
  row: number;
}

interface Beam {
  limit: number;
  live: Hypothesis[];
  /** Best first. */
  ended: { last: Hypothesis; length: number; score: number }[];
  random?: Random;
}

/**
 * Beam search, giving each sentence's translations best first. A sentence leaves the batch when it is done, and
 * nothing about it depends on the others.
 */
export async function search(decoder: Decoder, sources: number[][], options: SearchOptions): Promise<Found[][]> {
  const { sampling } = options;
  const beams = sources.map(
    ({ length }, sentence): Beam => ({
      limit: options.limitFor(length),
      live: [{ id: START_ID, logProbability: 0, row: 0 }],
      ended: [],
      random: sampling?.randomFor(sentence),
    }),
  );
  await decoder.start(sources);
  // One more than the beam, since one continuation may be the end mark.
  const count = Math.min((sampling?.topK ?? options.beam) + 1, decoder.vocabularySize);
  for (let open = beams, length = 1; open.length > 0; length++) {
    const latest = Int32Array.from(open.flatMap(({ live }) => live.map(({ id }) => id)));
    const continuations = await decoder.step(latest, count);
    const width = latest.length / open.length;
    for (const [place, beam] of open.entries()) {
      const ranked = rankCandidates(
        beam.live,
        place * width,
        continuations,
        count,
        sampling ? count : 2 * options.beam,
      );
      if (sampling) drawToFront(ranked, sampling, beam.random!);
      advance(beam, ranked, length, options);
    }
    const places = closeGaps(open.map(({ live }) => live.length > 0));
    const remaining = places.length < open.length ? Int32Array.from(places) : undefined;
    open = places.map((place) => open[place]!);
    const rows = Int32Array.from(open.flatMap(({ live }) => live.map(({ row }) => row)));
    if (open.length > 0 && (remaining || options.beam > 1)) await decoder.reorder(rows, remaining);
  }
  return beams.map(({ ended }) => ended.map(({ last, length, score }) => ({ ids: piecesOf(last), length, score })));
}

/** The places that go on, with each of the last ones moved into an earlier one's gap. */
function closeGaps(goesOn: boolean[]): number[] {
  const places = [...goesOn.keys()].filter((place) => goesOn[place]);
  const count = places.length;
  return Array.from({ length: count }, (_, place) => (goesOn[place] ? place : places.pop()!));
}

/** The `wanted` best continuations of all, by merging the rows' sorted lists. */
function rankCandidates(live: Hypothesis[], firstRow: number, next: Continuations, count: number, wanted: number) {
  const taken = live.map(() => 0);
  const ranked: Hypothesis[] = [];
  while (ranked.length < Math.min(wanted, live.length * count)) {
    let best = -1;
    let logProbability = 0;
    for (let offset = 0; offset < live.length; offset++) {
      if (taken[offset] === count) continue;
      const total = live[offset]!.logProbability + next.logProbabilities[(firstRow + offset) * count + taken[offset]!]!;
      if (best >= 0 && !(total > logProbability)) continue;
      best = offset;
      logProbability = total;
    }
    const row = firstRow + best;
    ranked.push({ previous: live[best], id: next.ids[row * count + taken[best]!++]!, logProbability, row });
  }
  return ranked;
}

function advance(beam: Beam, ranked: Hypothesis[], length: number, { beam: size, lengthPenalty }: SearchOptions): void {
  const scoreOf = ({ logProbability }: Hypothesis) => logProbability / length ** lengthPenalty;
  const end = (last: Hypothesis) => {
    beam.ended.push({ last, length, score: scoreOf(last) });
    beam.ended.sort((a, b) => b.score - a.score);
  };
  // An empty translation is never right, however likely a weak model finds it.
  if (length > 1) for (const candidate of ranked.slice(0, size)) if (candidate.id === END_ID) end(candidate);

  const width = Math.min(size, ranked.length - beam.live.length);
  beam.live = ranked.filter(({ id }) => id !== END_ID).slice(0, width);
  const leader = beam.live[0]!;
  if (length >= beam.limit) {
    if (beam.ended.length === 0) beam.live.forEach(end);
    beam.live = [];
  } else if (beam.ended.length >= size && (size === 1 || beam.ended[0]!.score >= scoreOf(leader))) {
    beam.live = [];
  }
}

function drawToFront(ranked: Hypothesis[], { topK, temperature }: Required<SearchOptions>["sampling"], random: Random) {
  const best = ranked[0]!.logProbability;
  const odds = ranked.slice(0, topK).map(({ logProbability }) => Math.exp((logProbability - best) / temperature));
  let left = (odds.reduce((sum, odd) => sum + odd) * random(2 ** 30)) / 2 ** 30;
  let drawn = 0;
  while (drawn + 1 < odds.length && left >= odds[drawn]!) left -= odds[drawn++]!;
  ranked.unshift(...ranked.splice(drawn, 1));
}

function piecesOf(last: Hypothesis): number[] {
  const ids: number[] = [];
  for (let hypothesis = last; hypothesis.previous; hypothesis = hypothesis.previous) {
    if (hypothesis.id !== END_ID) ids.push(hypothesis.id);
  }
  return ids.reverse();
}
