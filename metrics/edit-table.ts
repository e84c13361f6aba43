// The edit distance inside TER. As in sacreBLEU, paths stay in a band around the diagonal, so the result is not always
// the least. Costs are kept from both ends, so that trying a shift takes only the rows whose words it moves.

const HALF_BAND = 25;
const UNREACHABLE = 1 << 28;

/** Allocating costs as much as filling a short sentence's table, so each table takes over the last one's memory. */
let cells = new Int32Array(0);

export interface Alignment {
  wrongInHypothesis: boolean[];
  wrongInReference: boolean[];
  /** For each place in the reference, from before its first word to after its last, the place in the hypothesis. */
  places: number[];
}

/** Row i and column j stand for the first i words of the hypothesis and the first j of the reference. */
export class EditTable {
  readonly #reference: number[];
  /** By row: the band's first column, the one after its last, and where column 0 would be stored. */
  readonly #first: number[] = [];
  readonly #end: number[] = [];
  readonly #origin: number[] = [];
  readonly #fromStart: Int32Array;
  readonly #toEnd: Int32Array;
  readonly #trial: Int32Array;

  /** Neither side may be empty. */
  constructor(rows: number, reference: number[]) {
    this.#reference = reference;
    const [first, end] = [this.#first, this.#end];
    const slope = reference.length / rows;
    const half = slope > 2 * HALF_BAND ? Math.ceil(slope / 2 + HALF_BAND) : HALF_BAND;
    for (let row = 0; row <= rows; row++) {
      const diagonal = Math.floor(row * slope);
      first.push(Math.max(0, diagonal - half));
      end.push(Math.min(reference.length + 1, diagonal + half));
    }
    end[0] = end[1]!;
    // Each row is padded as far as its neighbours read, which spares the inner loops any test.
    let size = 0;
    for (let row = 0; row <= rows; row++) {
      const leftmost = first[Math.max(0, row - 1)]! - 1;
      this.#origin.push(size - leftmost);
      size += end[Math.min(rows, row + 1)]! + 1 - leftmost;
    }
    if (cells.length < 3 * size) cells = new Int32Array(6 * size);
    cells.fill(UNREACHABLE, 0, 3 * size);
    this.#fromStart = cells.subarray(0, size);
    this.#toEnd = cells.subarray(size, 2 * size);
    this.#trial = cells.subarray(2 * size);
    for (let column = 0; column < end[0]; column++) this.#fromStart[this.#origin[0]! + column] = column;
    for (let column = first[rows]!; column < end[rows]!; column++) {
      this.#toEnd[this.#origin[rows]! + column] = reference.length - column;
    }
  }

  /** Takes in a hypothesis whose words from `start` to before `end` are new, and returns its distance. */
  update(words: number[], start: number, end: number): number {
    for (let row = start + 1; row <= words.length; row++) {
      this.#fillForwards(this.#fromStart, this.#fromStart, row, words[row - 1]!);
    }
    for (let row = end - 1; row > 0; row--) this.#fillBackwards(row, words[row]!);
    return this.#fromStart[this.#origin[words.length]! + this.#reference.length]!;
  }

  /** The distance if the words from `start` to before `middle` changed places with those from there to before `end`. */
  distanceAfterSwap(words: number[], start: number, middle: number, end: number): number {
    let costs = this.#fromStart;
    for (let row = start + 1, word = middle; row <= end; row++, word++) {
      if (word === end) word = start;
      this.#fillForwards(costs, this.#trial, row, words[word]!);
      costs = this.#trial;
    }
    let least = UNREACHABLE;
    const origin = this.#origin[end]!;
    for (let cell = origin + this.#first[end]!; cell < origin + this.#end[end]!; cell++) {
      least = Math.min(least, costs[cell]! + this.#toEnd[cell]!);
    }
    return least;
  }

  /** Of equally good paths, going backwards: a match or substitution, then a surplus word, then a missing one. */
  align(words: number[]): Alignment {
    const reference = this.#reference;
    const cost = (row: number, column: number) => this.#fromStart[this.#origin[row]! + column]!;
    const wrongInHypothesis = words.map(() => true);
    const wrongInReference = reference.map(() => true);
    const places = new Array<number>(reference.length + 1).fill(0);
    for (let row = words.length, column = reference.length; row > 0 && column > 0; ) {
      const differs = words[row - 1] !== reference[column - 1];
      if (cost(row, column) === cost(row - 1, column - 1) + Number(differs)) {
        places[column--] = row--;
        wrongInHypothesis[row] = wrongInReference[column] = differs;
      } else if (cost(row, column) === cost(row - 1, column) + 1) row--;
      else places[column--] = row;
    }
    return { wrongInHypothesis, wrongInReference, places };
  }

  #fillForwards(previous: Int32Array, costs: Int32Array, row: number, word: number): void {
    const reference = this.#reference;
    const above = this.#origin[row - 1]!;
    const here = this.#origin[row]!;
    const end = this.#end[row]!;
    let column = this.#first[row]!;
    let cost = UNREACHABLE;
    if (column === 0) costs[here + column++] = cost = row;
    for (let diagonal = previous[above + column - 1]!; column < end; column++) {
      const up = previous[above + column]!;
      cost = Math.min(diagonal + (word === reference[column - 1] ? 0 : 1), Math.min(up, cost) + 1);
      costs[here + column] = cost;
      diagonal = up;
    }
  }

  #fillBackwards(row: number, word: number): void {
    const reference = this.#reference;
    const costs = this.#toEnd;
    const below = this.#origin[row + 1]!;
    const here = this.#origin[row]!;
    const first = this.#first[row]!;
    let column = this.#end[row]! - 1;
    let cost = UNREACHABLE;
    if (column === reference.length) {
      cost = costs[below + column]! + 1;
      costs[here + column--] = cost;
    }
    for (let diagonal = costs[below + column + 1]!; column >= first; column--) {
      const down = costs[below + column]!;
      cost = Math.min(diagonal + (word === reference[column] ? 0 : 1), Math.min(down, cost) + 1);
      costs[here + column] = cost;
      diagonal = down;
    }
  }
}
