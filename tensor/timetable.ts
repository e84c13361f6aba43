import * as aten from "./aten.ts";
import type { DType, Tensor } from "./bridge.ts";
import type { Grid } from "./grid.ts";
import { NO_ROW } from "./rearranging.ts";

/** A CPU compiles a kernel for each shape, so a step, and all steps together, get filler rows. */
const ROW_MULTIPLES = { cpu: { step: 4, all: 32 }, card: { step: 1, all: 1 } };

const roundUp = (count: number, multiple: number) => Math.ceil(count / multiple) * multiple;

/** Rows for every step of a recurrence, as one matrix and as views of it. */
export interface History {
  all: Tensor;
  steps: Tensor[];
}

/**
 * The order in which a recurrence visits packed tokens: step by step, with the longest sentences first, so that those
 * which have ended drop off the end. A token's slot is its row when all steps are laid end to end.
 */
export class Timetable {
  /** For each row of the first step, its sentence. */
  readonly sentences: Int32Array;
  /** The rows of each step, and the slot at which it starts. */
  readonly sizes: number[] = [];
  readonly starts: number[] = [];
  /** For each slot, its packed row. */
  readonly rows: Int32Array;
  /** For each sentence, the slot of its last step. */
  readonly lastSlots: Int32Array;
  readonly #device: string;
  readonly #historyRows: number;

  constructor({ packing, placement: { device } }: Grid, backwards = false) {
    const multiples = ROW_MULTIPLES[device === "cpu" ? "cpu" : "card"];
    const lengths = new Int32Array(packing.sentences);
    for (const cell of packing.cells.subarray(0, packing.tokens)) lengths[Math.floor(cell / packing.length)]!++;
    const order = [...lengths.keys()].sort((a, b) => lengths[b]! - lengths[a]!);
    let slots = 0;
    for (let step = 0, open = order.length; step < packing.length; step++) {
      while (lengths[order[open - 1]!]! <= step) open--;
      this.starts.push(slots);
      this.sizes.push(roundUp(open, multiples.step));
      slots += this.sizes[step]!;
    }
    this.sentences = Int32Array.from({ length: this.sizes[0]! }, (_, place) => order[place] ?? NO_ROW);
    this.rows = new Int32Array(slots).fill(NO_ROW);
    this.lastSlots = new Int32Array(order.length);
    for (const [place, sentence] of order.entries()) {
      const length = lengths[sentence]!;
      for (let step = 0; step < length; step++) {
        const position = backwards ? length - 1 - step : step;
        this.rows[this.starts[step]! + place] = packing.rows[sentence * packing.length + position]!;
      }
      this.lastSlots[sentence] = this.starts[length - 1]! + place;
    }
    this.#device = device;
    this.#historyRows = roundUp(slots, multiples.all);
  }

  /** All zero. */
  history(columns: number, dtype: DType): History {
    const all = aten.zeros([this.#historyRows, columns], dtype, undefined, this.#device);
    return { all, steps: aten.split(aten.narrow(all, 0, 0, this.rows.length), this.sizes, 0) };
  }

  /** [rows of the first step, steps]: the slots. */
  slotsBySentence(): Int32Array {
    const steps = this.sizes.length;
    return Int32Array.from({ length: this.sentences.length * steps }, (_, cell) => {
      const [place, step] = [Math.floor(cell / steps), cell % steps];
      return place < this.sizes[step]! ? this.starts[step]! + place : NO_ROW;
    });
  }
}
