// Weighs every way to align one document within a band, and chooses the links that most of that weight agrees on.
// Weights are log ratios against two unrelated texts. Besides links and single omissions, there are gaps: passages
// that one side lacks, which cost much to open and little to go on with.
import { type Band, bestPath, type Path, skips } from "./band.ts";
import type { Habits, Shape } from "./habits.ts";
import type { Link, Span } from "./side.ts";
import type { WordEvidence } from "./word-evidence.ts";

export interface Evidence {
  habits: Habits;
  lengths(sourceStart: number, sourceEnd: number, targetStart: number, targetEnd: number): number;
  words: WordEvidence;
}

export interface Alignment {
  links: Link[];
  path: Path;
  /** The log of how much likelier the documents are as translations than as unrelated texts. */
  evidence: number;
}

const gapGoesOn = Math.log(0.97);
/** For opening and closing it. */
const gapOpens = -8;
/** Words do not vouch independently of each other, so their evidence is discounted. */
const wordWeight = 0.6;
/** Words are not looked at for a link that is this unlikely without them. */
const hopeless = -18;

function logSum(a: number, b: number): number {
  const difference = a - b;
  if (difference > 20 || b === -Infinity) return a;
  return difference < -20 ? b : b + Math.log1p(Math.exp(difference));
}

/** By the node that a link reaches, and then by its shape. */
function scoreLinks(band: Band, shapes: readonly Shape[], document: Span, { habits, lengths, words }: Evidence) {
  const scores = new Float32Array(band.size * shapes.length).fill(-Infinity);
  const reach = Math.max(...shapes.map(({ sources }) => sources));
  for (let row = 1; row <= band.rows; row++) {
    const sourceEnd = document.sourceStart + row;
    const [first, last] = [band.low[Math.max(0, row - reach)]!, band.high[Math.min(band.rows, row + reach - 1)]!];
    words.prepare(sourceEnd - 1, document.targetStart + first, document.targetStart + last);
    for (let column = band.low[row]!, node = band.at(row, column); column <= band.high[row]!; column++, node++) {
      const targetEnd = document.targetStart + column;
      for (let shape = 0; shape < shapes.length; shape++) {
        const { sources, targets } = shapes[shape]!;
        if (band.at(row - sources, column - targets) < 0) continue;
        const sourceStart = sourceEnd - sources;
        const targetStart = targetEnd - targets;
        const score =
          habits.linked(shape, sourceStart, sourceEnd, targetStart, targetEnd) +
          lengths(sourceStart, sourceEnd, targetStart, targetEnd);
        if (score < hopeless) continue;
        scores[node * shapes.length + shape] =
          score + wordWeight * words.score(sourceStart, sourceEnd, targetStart, targetEnd);
      }
    }
  }
  return scores;
}

/** By node: the weight of all ways to reach it from the grid's first node (`step` 1), or from its last (-1). */
function sumPaths(
  band: Band,
  shapes: readonly Shape[],
  scores: Float32Array,
  document: Span,
  habits: Habits,
  step: 1 | -1,
) {
  const sums = new Float64Array(band.size);
  /** By column: the weight of the ways that are inside a gap in the target, in the row before. */
  const sourceGaps = new Float64Array(band.high[band.rows]! + 1).fill(-Infinity);
  const [firstNode, back] = step > 0 ? [0, 1] : [band.size - 1, 0];
  for (let row = step > 0 ? 0 : band.rows, node = firstNode; row >= 0 && row <= band.rows; row += step) {
    const [low, high] = [band.low[row]!, band.high[row]!];
    let targetGap = -Infinity;
    for (let column = step > 0 ? low : high; column >= low && column <= high; column += step, node += step) {
      let sum = node === firstNode ? 0 : -Infinity;
      for (let shape = 0; shape < shapes.length; shape++) {
        const other = band.at(row - step * shapes[shape]!.sources, column - step * shapes[shape]!.targets);
        if (other >= 0) sum = logSum(sum, sums[other]! + scores[(step > 0 ? node : other) * shapes.length + shape]!);
      }
      const above = band.at(row - step, column);
      if (above >= 0) {
        sourceGaps[column] = logSum(sourceGaps[column]! + gapGoesOn, sums[above]! + gapOpens);
        sum = logSum(
          logSum(sum, sourceGaps[column]!),
          sums[above]! + habits.sourceOmitted(document.sourceStart + row - back),
        );
      }
      if (column - step >= low && column - step <= high) {
        targetGap = logSum(targetGap + gapGoesOn, sums[node - step]! + gapOpens);
        sum = logSum(
          logSum(sum, targetGap),
          sums[node - step]! + habits.targetOmitted(document.targetStart + column - back),
        );
      }
      sums[node] = sum;
    }
  }
  return sums;
}

/** Turns the scores into probabilities, and gives each sentence's probability of having no link. */
function weighLinks(band: Band, shapes: readonly Shape[], scores: Float32Array, document: Span, habits: Habits) {
  const before = sumPaths(band, shapes, scores, document, habits, 1);
  const after = sumPaths(band, shapes, scores, document, habits, -1);
  const evidence = after[0]!;
  const sourceAlone = new Float64Array(band.rows).fill(1);
  const targetAlone = new Float64Array(band.high[band.rows]!).fill(1);
  for (let row = 0, node = 0, link = 0; row <= band.rows; row++) {
    for (let column = band.low[row]!; column <= band.high[row]!; column++, node++) {
      for (let shape = 0; shape < shapes.length; shape++, link++) {
        const { sources, targets } = shapes[shape]!;
        const start = band.at(row - sources, column - targets);
        const weight = start < 0 ? -Infinity : before[start]! + scores[link]! + after[node]! - evidence;
        const probability = weight < -12 ? 0 : Math.exp(weight);
        scores[link] = probability;
        if (probability === 0) continue;
        for (let source = row - sources; source < row; source++) sourceAlone[source]! -= probability;
        for (let target = column - targets; target < column; target++) targetAlone[target]! -= probability;
      }
    }
  }
  return { evidence, sourceAlone, targetAlone };
}

/** `shapes` must be the first so many of `allShapes`. */
export function alignInBand(band: Band, shapes: readonly Shape[], document: Span, model: Evidence): Alignment {
  const scores = scoreLinks(band, shapes, document, model);
  const { evidence, sourceAlone, targetAlone } = weighLinks(band, shapes, scores, document, model.habits);
  const moves = [...shapes, ...skips].map(({ sources, targets }) => ({ sources, targets }));
  const probabilityOf = (move: number, row: number, column: number, node: number) => {
    if (move < shapes.length) return scores[node * shapes.length + move]!;
    return move === shapes.length ? sourceAlone[row - 1]! : targetAlone[column - 1]!;
  };
  // The expected number of sentences that are in a right link.
  const path = bestPath(band, moves, (move, row, column, node) => {
    const probability = probabilityOf(move, row, column, node);
    return probability > 0 || move >= shapes.length
      ? probability * (moves[move]!.sources + moves[move]!.targets)
      : -Infinity;
  });
  const links = path.slice(1).map(([row, column], index): Link => {
    const [rowBefore, columnBefore] = path[index]!;
    const move = moves.findIndex(
      ({ sources, targets }) => sources === row - rowBefore && targets === column - columnBefore,
    );
    return {
      sourceStart: document.sourceStart + rowBefore,
      sourceEnd: document.sourceStart + row,
      targetStart: document.targetStart + columnBefore,
      targetEnd: document.targetStart + column,
      confidence: Math.min(1, Math.max(0, probabilityOf(move, row, column, band.at(row, column)))),
    };
  });
  return { links, path, evidence };
}
