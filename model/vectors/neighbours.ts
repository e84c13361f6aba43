// Nearest neighbours among rows of length 1, by exhaustive search.
import type { Pause } from "./pause.ts";
import type { Rows } from "./rows.ts";

/** A stretch of rows. */
export interface Span {
  first: number;
  count: number;
}

/** The cosines of one row with each row of a span. */
export function cosines(rows: Rows, row: number, { first, count }: Span, into = new Float32Array(count)): Float32Array {
  for (let index = 0; index < count; index++) into[index] = rows.dot(row, first + index);
  return into;
}

/** The places of the `count` largest scores, the largest first. */
export function largest(scores: Float32Array, count: number): number[] {
  const best: number[] = [];
  let bar = -Infinity;
  for (let place = 0; place < scores.length; place++) {
    const score = scores[place]!;
    if (score <= bar) continue;
    best.splice(best.findLastIndex((other) => scores[other]! >= score) + 1, 0, place);
    if (best.length > count) best.pop();
    if (best.length === count) bar = scores[best.at(-1)!]!;
  }
  return best;
}

/** What `use` makes of each row's cosines with all of `others`. */
export async function mapCosines<Result>(
  rows: Rows,
  { first, count }: Span,
  others: Span,
  pause: Pause,
  use: (scores: Float32Array) => Result,
): Promise<Result[]> {
  const scores = new Float32Array(others.count);
  const results: Result[] = [];
  for (let index = 0; index < count; index++) {
    if (index % 64 === 0) await pause();
    results.push(use(cosines(rows, first + index, others, scores)));
  }
  return results;
}

const NEIGHBOURHOOD = 10;

/**
 * The pairs that are each other's nearest by CSLS (Conneau et al. 2018): the cosine, less half of each side's mean
 * cosine with its own nearest, so that a vector that is near to everything is not everything's match.
 */
export async function mutualNeighbours(rows: Rows, a: Span, b: Span, pause: Pause): Promise<[number, number][]> {
  const crowding = (scores: Float32Array) => {
    const nearest = largest(scores, NEIGHBOURHOOD);
    return nearest.reduce((sum, place) => sum + scores[place]!, 0) / nearest.length / 2;
  };
  const crowdingOfB = await mapCosines(rows, b, a, pause, crowding);
  const bestForB = new Float32Array(b.count).fill(-Infinity);
  const choiceOfB = new Int32Array(b.count);
  let index = 0;
  const choiceOfA = await mapCosines(rows, a, b, pause, (scores) => {
    const own = crowding(scores);
    for (let other = 0; other < b.count; other++) {
      scores[other]! -= own + crowdingOfB[other]!;
      if (scores[other]! <= bestForB[other]!) continue;
      bestForB[other] = scores[other]!;
      choiceOfB[other] = index;
    }
    index++;
    return largest(scores, 1)[0]!;
  });
  return [...choiceOfA.entries()].filter(([own, other]) => choiceOfB[other] === own);
}
