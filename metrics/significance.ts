// Intervals and paired tests by the bootstrap (Koehn 2004), on summed statistics.
import { type Random, seededRandom } from "../tensor/random.ts";
import { type Metric, sumStatistics } from "./metric.ts";

const RESAMPLES = 1000;
const SEED = 12345;

/** One run of a system: the statistics of each test segment. */
export type Segments = readonly (readonly number[])[];

export interface Estimate {
  /** The mean of `scores`. */
  score: number;
  /** One for each run. */
  scores: number[];
  /** Their sample standard deviation; 0 for one run. */
  spread: number;
  /** What the score might have been. Draw i is on the same segments in every estimate of one test set. */
  draws: number[];
  runs: readonly Segments[];
}

export const meanOf = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/**
 * `runs` are one system under different seeds. Resampling three seeds would understate how little three seeds tell, so
 * each draw instead adds their standard error times Student's t. `name` seeds that, so that systems vary apart.
 */
export function estimate(metric: Pick<Metric, "score">, runs: readonly Segments[], name: string): Estimate {
  const scores = runs.map((segments) => metric.score(sumStatistics(segments)));
  const score = meanOf(scores);
  const resampled = runs.map((segments) => resample(metric, segments));
  if (runs.length === 1) return { score, scores, spread: 0, draws: resampled[0]!, runs };

  const freedom = runs.length - 1;
  const spread = Math.sqrt(scores.reduce((sum, own) => sum + (own - score) ** 2, 0) / freedom);
  const random = seededRandom(SEED, ...Buffer.from(name));
  const draws = Array.from(
    { length: RESAMPLES },
    (_, draw) =>
      meanOf(resampled.map((own) => own[draw]!)) + (spread / Math.sqrt(runs.length)) * studentT(freedom, random),
  );
  return { score, scores, spread, draws, runs };
}

function resample(metric: Pick<Metric, "score">, segments: Segments): number[] {
  const random = seededRandom(SEED);
  const width = segments[0]!.length;
  const flat = Float64Array.from(segments.flat());
  return Array.from({ length: RESAMPLES }, () => {
    const summed = new Float64Array(width);
    for (let drawn = 0; drawn < segments.length; drawn++) {
      const start = random(segments.length) * width;
      for (let index = 0; index < width; index++) summed[index]! += flat[start + index]!;
    }
    return metric.score([...summed]);
  });
}

/** The Box-Muller transform, with the radius that gives Student's t. */
function studentT(freedom: number, random: Random): number {
  const uniform = () => (random(2 ** 32) + 0.5) / 2 ** 32;
  return Math.sqrt(freedom * (uniform() ** (-2 / freedom) - 1)) * Math.cos(2 * Math.PI * uniform());
}

/** The middle 95% of the draws, within the scores that the metric can give. */
export function intervalOf({ draws }: Estimate, { highest }: Pick<Metric, "highest">): [low: number, high: number] {
  const sorted = draws.toSorted((a, b) => a - b);
  const tail = RESAMPLES / 40;
  return [Math.max(0, sorted[tail]!), Math.min(highest, sorted[RESAMPLES - 1 - tail]!)];
}

/** Two-sided: how often a draw's difference lies as far from the observed one as that lies from none. */
export function pairedTest(first: Estimate, second: Estimate): number {
  const observed = second.score - first.score;
  const asFar = first.draws.filter(
    (draw, index) => Math.abs(second.draws[index]! - draw - observed) >= Math.abs(observed),
  );
  // The bootstrap is too sure of a handful of segments: k that differ all favour one side by chance once in 2^(k-1).
  const byChance = 2 ** (1 - countDiffering([...first.runs, ...second.runs]));
  return Math.min(1, Math.max((asFar.length + 1) / (RESAMPLES + 1), byChance));
}

function countDiffering([first, ...others]: readonly Segments[]): number {
  return first!.filter((own, segment) => others.some((run) => own.some((count, at) => count !== run[segment]![at])))
    .length;
}
