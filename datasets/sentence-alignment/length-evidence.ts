// What their lengths say for linking two runs of sentences, as a log ratio against chance. As in Gale and Church
// (1993), the difference has a variance that grows with the length, but here its tails are heavy.
import type { Side, Sides, Span } from "./side.ts";

export interface LengthModel {
  /** Target letters for each source letter. */
  ratio: number;
  /** Of the difference, for each letter. */
  variance: number;
}

export const firstVariance = 3;
/** The variance is learnt from links that were chosen for fitting well, so it comes out too small. */
const caution = 1.3;
const freedom = 4;
/** Of Student's distribution with that freedom. */
const logPeak = Math.log(3 / 8);
/** The median of its square. */
const medianSquare = 0.549;

/** Stirling's series, which is exact enough from 1 on. */
const logGamma = (x: number) => (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI) + 1 / (12 * x);

/** The log density of the total length of sentences taken at random, by a gamma distribution. */
function chanceOfLength(side: Side, scale: number): (length: number, sentences: number) => number {
  const mean = side.letters(0, side.length) / side.length;
  // A few sentences say little about their spread, so some usual ones are added.
  let spread = 5 * 0.2;
  for (let index = 0; index < side.length; index++) spread -= Math.log(side.letters(index, index + 1) / mean);
  const shape = 1 / 6 + (side.length + 5) / (2 * spread);
  const [kept, rate] = [Math.max(1, shape), Math.max(1, shape) / (mean * scale)];
  const constants = Array.from({ length: 8 }, (_, count) => count * kept * Math.log(rate) - logGamma(count * kept));
  return (length, sentences) => constants[sentences]! + (sentences * kept - 1) * Math.log(length) - rate * length;
}

export function lengthEvidence({ source, target }: Sides, { ratio, variance }: LengthModel) {
  const scale = Math.sqrt(ratio);
  const [sourceChance, targetChance] = [chanceOfLength(source, scale), chanceOfLength(target, 1 / scale)];
  return (sourceStart: number, sourceEnd: number, targetStart: number, targetEnd: number): number => {
    const from = source.letters(sourceStart, sourceEnd) * scale;
    const to = target.letters(targetStart, targetEnd) / scale;
    const spread = (caution * variance * (from + to)) / 2;
    const misfit = 1 + (from - to) ** 2 / (freedom * spread);
    const linked = logPeak - 0.5 * Math.log(spread * misfit ** (freedom + 1));
    const byChance = (sourceChance(from, sourceEnd - sourceStart) + targetChance(to, targetEnd - targetStart)) / 2;
    // The gamma's tail is too thin for a freak sentence, which would then seem to fit anything.
    return linked - Math.max(byChance, -Math.log(from + to) - 4);
  };
}

/** Weighs `before` as ten pairs. */
export function learnLengths({ source, target }: Sides, pairs: readonly Span[], before: LengthModel): LengthModel {
  if (pairs.length === 0) return before;
  const lengths = pairs.map((pair) => ({
    from: source.letters(pair.sourceStart, pair.sourceEnd),
    to: target.letters(pair.targetStart, pair.targetEnd),
  }));
  const trust = pairs.length / (pairs.length + 10);
  const found = lengths.reduce((sum, { to }) => sum + to, 0) / lengths.reduce((sum, { from }) => sum + from, 0);
  const ratio = trust * found + (1 - trust) * before.ratio;
  const scale = Math.sqrt(ratio);
  const squares = Float64Array.from(
    lengths,
    ({ from, to }) => (2 * (from * scale - to / scale) ** 2) / (from * scale + to / scale),
  );
  const variance = squares.sort()[squares.length >> 1]! / medianSquare;
  return { ratio, variance: Math.max(0.2, trust * variance + (1 - trust) * firstVariance) };
}
