// The rough course of an alignment, in linear time. As in Vecalign (Thompson and Koehn 2019), large blocks of
// sentences are matched first, and then their halves near that path. A block's vector counts its translatable words.
import { Band, bestPath, diagonal, enlarged, type Path, singleMoves } from "./band.ts";
import type { Side, Sides, Span } from "./side.ts";
import type { WordPairs } from "./word-pairs.ts";

const dimensions = 256;
/** The last few count sentences by length, which is all that there is to go by before any word is known. */
const lengthClasses = 8;
const smallestBlock = 8;
const radius = 6;
/** Blocks so few are matched each with each. */
const fewBlocks = 200;
/** Keeps the path straight where nothing matches. */
const skipCost = 0.02;

/** By stem: pairs of a dimension and what the stem adds to it. */
type Projection = number[][];

export function projectionsOf({ source, target }: Sides, { translations }: WordPairs) {
  const sources: Projection = source.stems.words.map(() => []);
  const targets: Projection = target.stems.words.map(() => []);
  for (const [stem, known] of translations.entries()) {
    for (const { target: other, forward, backward } of known) {
      if (forward * backward < 0.04) continue;
      const hash = Math.imul(Math.imul(stem, 0x9e3779b1) ^ other ^ 0x5bd1e995, 0x85ebca6b) >>> 12;
      const dimension = (hash >>> 1) % (dimensions - lengthClasses);
      // A common word weighs less, or a few such would decide everything.
      const weight =
        ((hash & 1 ? 1 : -1) * Math.sqrt(forward * backward)) /
        (source.stems.counts[stem]! + target.stems.counts[other]!) ** 0.35;
      sources[stem]!.push(dimension, weight);
      targets[other]!.push(dimension, weight);
    }
  }
  return { sources, targets };
}

/** Each block's vector, less what so many average sentences would have. */
function blocksOf(side: Side, projection: Projection, start: number, end: number): Float32Array[] {
  const count = end - start;
  const blocks: Float32Array[] = Array.from(
    { length: Math.ceil(count / smallestBlock) },
    () => new Float32Array(dimensions),
  );
  const lengthOf = (index: number) => side.letters(start + index, start + index + 1);
  const byLength = Array.from({ length: count }, (_, index) => index).sort((a, b) => lengthOf(a) - lengthOf(b));
  const lengthWeight = 1 / ((2 * side.length) / lengthClasses) ** 0.35;
  for (const [rank, index] of byLength.entries()) {
    const block = blocks[Math.floor(index / smallestBlock)]!;
    // Neighbouring classes share a sentence, since a translation's rank is only near its source's.
    const place = (rank / count) * (lengthClasses - 1);
    block[dimensions - 1 - Math.floor(place)]! += lengthWeight * (1 - (place % 1));
    block[dimensions - 2 - Math.floor(place)]! += lengthWeight * (place % 1);
    for (const stem of side.stems.at(start + index)) {
      const added = projection[stem]!;
      for (let at = 0; at < added.length; at += 2) block[added[at]!]! += added[at + 1]!;
    }
  }
  const total = blocks.reduce(sumOf);
  return blocks.map((block, index) => {
    const share = Math.min(smallestBlock, count - index * smallestBlock) / count;
    return block.map((value, dimension) => value - share * total[dimension]!);
  });
}

const sumOf = (a: Float32Array, b?: Float32Array) => (b ? a.map((value, dimension) => value + b[dimension]!) : a);

const joined = (blocks: Float32Array[]) =>
  Array.from({ length: Math.ceil(blocks.length / 2) }, (_, index) => sumOf(blocks[2 * index]!, blocks[2 * index + 1]));

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let dimension = 0; dimension < dimensions; dimension++) sum += a[dimension]! * b[dimension]!;
  return sum;
}

function matchBlocks(sources: Float32Array[], targets: Float32Array[]): Path {
  const [rows, columns] = [sources.length, targets.length];
  const band =
    Math.min(rows, columns) <= fewBlocks
      ? new Band(diagonal(rows, columns), rows + columns)
      : new Band(enlarged(matchBlocks(joined(sources), joined(targets)), 2, rows, columns), radius);
  const [sourceNorms, targetNorms] = [sources, targets].map((blocks) =>
    blocks.map((block) => Math.sqrt(dot(block, block)) || 1),
  );
  return bestPath(band, singleMoves, (move, row, column) =>
    move > 0
      ? -skipCost
      : dot(sources[row - 1]!, targets[column - 1]!) / (sourceNorms![row - 1]! * targetNorms![column - 1]!),
  );
}

export function roughPath(
  { source, target }: Sides,
  projections: ReturnType<typeof projectionsOf>,
  document: Span,
): Path {
  const { sourceStart, sourceEnd, targetStart, targetEnd } = document;
  const path = matchBlocks(
    blocksOf(source, projections.sources, sourceStart, sourceEnd),
    blocksOf(target, projections.targets, targetStart, targetEnd),
  );
  return enlarged(path, smallestBlock, sourceEnd - sourceStart, targetEnd - targetStart);
}
