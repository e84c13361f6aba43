// The part of a grid that is searched. A node (row, column) lies after that many source and target sentences.

/** Nodes from the grid's first to its last, none above or left of the one before. */
export type Path = [row: number, column: number][];

export class Band {
  /** By row: its first and last column. */
  readonly low: Int32Array;
  readonly high: Int32Array;
  readonly rows: number;
  readonly size: number;
  readonly #offsets: Float64Array;

  /** The nodes within `radius` of a path. Their number is linear in its length. */
  constructor(path: Path, radius: number) {
    const [rows, columns] = path.at(-1)!;
    this.rows = rows;
    const [first, last] = [new Int32Array(rows + 1).fill(columns), new Int32Array(rows + 1)];
    for (const [index, [row, column]] of path.entries()) {
      const [rowBefore, columnBefore] = path[index - 1] ?? [0, 0];
      for (let crossed = rowBefore; crossed <= row; crossed++) {
        first[crossed] = Math.min(first[crossed]!, columnBefore);
        last[crossed] = column;
      }
    }
    this.low = first.map((column, row) => Math.max(0, Math.min(column - radius, first[Math.max(0, row - radius)]!)));
    this.high = last.map((column, row) =>
      Math.min(columns, Math.max(column + radius, last[Math.min(rows, row + radius)]!)),
    );
    this.#offsets = new Float64Array(rows + 1);
    let size = 0;
    for (let row = 0; row <= rows; row++) {
      this.#offsets[row] = size - this.low[row]!;
      size += this.high[row]! - this.low[row]! + 1;
    }
    this.size = size;
  }

  /** The node's number, in reading order, or -1 outside the band. */
  at(row: number, column: number): number {
    const isInside = row >= 0 && row <= this.rows && column >= this.low[row]! && column <= this.high[row]!;
    return isInside ? (this.#offsets[row]! + column) | 0 : -1;
  }
}

export interface Move {
  sources: number;
  targets: number;
}

/** The path with the greatest sum of gains. `gain` hears of a move by its place in `moves`, and the node that it reaches. */
export function bestPath(
  band: Band,
  moves: readonly Move[],
  gain: (move: number, row: number, column: number, node: number) => number,
): Path {
  const best = new Float64Array(band.size).fill(-Infinity, 1);
  const chosen = new Uint8Array(band.size);
  for (let row = 0, node = 0; row <= band.rows; row++) {
    for (let column = band.low[row]!; column <= band.high[row]!; column++, node++) {
      for (let move = 0; move < moves.length; move++) {
        const before = band.at(row - moves[move]!.sources, column - moves[move]!.targets);
        if (before < 0) continue;
        const sum = best[before]! + gain(move, row, column, node);
        if (sum <= best[node]!) continue;
        best[node] = sum;
        chosen[node] = move;
      }
    }
  }
  const path: Path = [[band.rows, band.high[band.rows]!]];
  for (let [row, column] = path[0]!; row > 0 || column > 0; ) {
    const { sources, targets } = moves[chosen[band.at(row, column)]!]!;
    row -= sources;
    column -= targets;
    path.push([row, column]);
  }
  return path.reverse();
}

export const skips: Move[] = [
  { sources: 1, targets: 0 },
  { sources: 0, targets: 1 },
];

export const singleMoves: Move[] = [{ sources: 1, targets: 1 }, ...skips];

export function diagonal(rows: number, columns: number): Path {
  const steps = Math.max(rows, columns, 1);
  return Array.from({ length: steps + 1 }, (_, step) => [
    Math.round((step * rows) / steps),
    Math.round((step * columns) / steps),
  ]);
}

/** A path through blocks of `factor` by `factor`, on the grid of single ones. */
export const enlarged = (path: Path, factor: number, rows: number, columns: number): Path =>
  path.map(([row, column]) => [Math.min(rows, row * factor), Math.min(columns, column * factor)]);
