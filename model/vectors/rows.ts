// Rows of floats with SIMD arithmetic on them. WebAssembly rounds alike on every processor, so results are portable.
import { formatCount } from "../../datasets/counts.ts";
import { UserError } from "../../plan/errors.ts";
import * as wasm from "./wasm.ts";

/** Each takes rows by their addresses. */
export interface Kernels {
  clear(row: number): void;
  dot(a: number, b: number): number;
  /** to += scale * from */
  add(to: number, from: number, scale: number): void;
  /** gradient += scale * row, and then row += scale * hidden */
  exchange(row: number, hidden: number, gradient: number, scale: number): void;
}

/** Unrolled for one length of row. Parameters and locals go by their numbers, and a local starts as zeros. */
function kernelsFor(rowBytes: number): Record<keyof Kernels, wasm.WasmFunction> {
  const { get, set, load, store, plus, times, fourTimes } = wasm;
  const { address, float, floats } = wasm.Type;
  const offsets = Array.from({ length: rowBytes / 16 }, (_, index) => 16 * index);
  const at = (parameter: number, offset: number) => load(get(parameter), offset);
  const increase = (parameter: number, offset: number, old: wasm.Code, scale: number, by: wasm.Code) =>
    store(get(parameter), offset, plus(old, times(get(scale), by)));
  // Four sums side by side, so that no addition waits for the one before.
  const sumFor = (index: number) => 2 + (index % 4);
  return {
    clear: {
      parameters: [address],
      locals: [floats],
      results: [],
      body: offsets.map((offset) => store(get(0), offset, get(1))),
    },
    dot: {
      parameters: [address, address],
      locals: [floats, floats, floats, floats],
      results: [float],
      body: [
        offsets.map((offset, index) =>
          set(sumFor(index), plus(get(sumFor(index)), times(at(0, offset), at(1, offset)))),
        ),
        set(2, plus(plus(get(2), get(3)), plus(get(4), get(5)))),
        wasm.sumOfLanes(2),
      ],
    },
    add: {
      parameters: [address, address, float],
      locals: [floats],
      results: [],
      body: [set(3, fourTimes(get(2))), offsets.map((offset) => increase(0, offset, at(0, offset), 3, at(1, offset)))],
    },
    exchange: {
      parameters: [address, address, address, float],
      locals: [floats, floats],
      results: [],
      body: [
        set(4, fourTimes(get(3))),
        offsets.map((offset) => [
          set(5, at(0, offset)),
          increase(2, offset, at(2, offset), 4, get(5)),
          increase(0, offset, get(5), 4, at(1, offset)),
        ]),
      ],
    },
  };
}

export class Rows {
  readonly dimensions: number;
  /** A row's address is its index times this. */
  readonly rowBytes: number;
  readonly kernels: Kernels;
  readonly #values: Float32Array;

  constructor(count: number, dimensions: number) {
    this.dimensions = dimensions;
    this.rowBytes = 16 * Math.ceil(dimensions / 4);
    if (count * this.rowBytes > wasm.MOST_BYTES) {
      throw new UserError(
        `${formatCount(count)} vectors of ${dimensions} dimensions need more than the 4 GB that one step can hold. ` +
          'Raise "minCount", or lower "dimensions".',
      );
    }
    const { exports, buffer } = wasm.instantiate<Kernels>(kernelsFor(this.rowBytes), count * this.rowBytes);
    this.kernels = exports;
    this.#values = new Float32Array(buffer);
  }

  /** A view, and no copy. */
  row(index: number): Float32Array {
    const start = (index * this.rowBytes) / 4;
    return this.#values.subarray(start, start + this.dimensions);
  }

  dot(a: number, b: number): number {
    return this.kernels.dot(a * this.rowBytes, b * this.rowBytes);
  }

  add(to: number, from: number, scale: number): void {
    this.kernels.add(to * this.rowBytes, from * this.rowBytes, scale);
  }

  clear(index: number): void {
    this.kernels.clear(index * this.rowBytes);
  }

  /** Sets a row to the direction of `vector`, at length 1. Zeros stay zeros. */
  setDirection(index: number, vector: Float32Array): void {
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 0)) || 1;
    this.row(index).set(vector.map((value) => value / length));
  }
}
