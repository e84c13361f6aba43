// The method of Matsumoto, Hayamizu and Tamura: dynamic time warping of the two series of sentence lengths, with the
// squared difference as the cost.
import { Band, bestPath, diagonal, enlarged, type Path, singleMoves } from "./band.ts";
import type { Link, Sentence } from "./side.ts";

/** Up to this many cells the path is the exact one. Beyond, it is sought near that of the halved series (FastDTW). */
const exactCells = 4_000_000;
const radius = 30;

const halved = (series: number[]) =>
  Array.from(
    { length: Math.ceil(series.length / 2) },
    (_, index) => (series[2 * index]! + (series[2 * index + 1] ?? series[2 * index]!)) / 2,
  );

/** After its first node, (row, column) pairs the sentences before it. */
function warp(source: number[], target: number[]): Path {
  const [rows, columns] = [source.length, target.length];
  const band =
    rows * columns <= exactCells
      ? new Band(diagonal(rows, columns), rows + columns)
      : new Band(enlarged(warp(halved(source), halved(target)), 2, rows, columns), radius);
  return bestPath(band, singleMoves, (_, row, column) =>
    row > 0 && column > 0 ? -((source[row - 1]! - target[column - 1]!) ** 2) : -Infinity,
  );
}

/** Steps that share a sentence make one link. Those of one sentence with one have confidence 1, and all others 0. */
export function warpSentences(source: readonly Sentence[], target: readonly Sentence[]): Link[] {
  const lengthsOf = (sentences: readonly Sentence[]) => sentences.map(({ text }) => [...text].length);
  const links: Link[] = [];
  for (const [row, column] of warp(lengthsOf(source), lengthsOf(target)).slice(1)) {
    const last = links.at(-1);
    if (last && (last.sourceEnd === row || last.targetEnd === column)) {
      Object.assign(last, { sourceEnd: row, targetEnd: column, confidence: 0 });
    } else
      links.push({ sourceStart: row - 1, sourceEnd: row, targetStart: column - 1, targetEnd: column, confidence: 1 });
  }
  return links;
}
