import * as aten from "./aten.ts";
import { DType, type Tensor } from "./bridge.ts";
import { type Placement, shapeOf, upload, uploadIndices } from "./host.ts";
import type { Packing } from "./packing.ts";
import { free, kept } from "./scope.ts";

/**
 * libtorch's `Layout`: it moves packed rows to attention's padded grid and back. Its indices address single heads,
 * so one gather both pads and transposes. The caller must `free` it.
 */
export class Grid {
  readonly packing: Packing;
  readonly placement: Placement;
  readonly #built = new Map<string, Tensor>();

  constructor(packing: Packing, placement: Placement) {
    this.packing = packing;
    this.placement = placement;
  }

  /** [sentences, 1, 1, length] */
  get paddingMask(): Tensor {
    const { mask, sentences, length } = this.packing;
    const { device, dtype } = this.placement;
    return this.#once("padding", () => upload(mask, [sentences, 1, 1, length], device, dtype));
  }

  /** [length, length]. Padding comes last, so this hides it from real tokens too. */
  get causalMask(): Tensor {
    const { length } = this.packing;
    const { device, dtype } = this.placement;
    return this.#once("causal", () => aten.triu(aten.full([length, length], -Infinity, dtype, undefined, device), 1));
  }

  get starts(): Tensor {
    const { starts } = this.packing;
    return this.#once("starts", () => upload(starts, [starts.length], this.placement.device, DType.int32));
  }

  /** [rows, parts × heads × size] to [parts, sentences, heads, length, size]. */
  spread(packed: Tensor, parts: number, heads: number): Tensor {
    const { sentences, length } = this.packing;
    const size = shapeOf(packed)[1]! / (parts * heads);
    const index = this.#once(`spread ${parts} ${heads}`, () => this.#spreadIndex(parts, heads));
    return aten.view(aten.indexSelect(aten.view(packed, [-1, size]), 0, index), [
      parts,
      sentences,
      heads,
      length,
      size,
    ]);
  }

  /** The reverse of `spread`, which is also its gradient. Filler rows come out as zero. */
  collect(grid: Tensor, parts: number, heads: number): Tensor {
    const { tokens, cells } = this.packing;
    const index = this.#once(`collect ${parts} ${heads}`, () => this.#collectIndex(parts, heads));
    const byHead = aten.indexSelect(aten.view(grid, [-1, shapeOf(grid).at(-1)!]), 0, index);
    const packed = aten.view(byHead, [cells.length, -1]);
    if (tokens < cells.length) aten.fill_(aten.narrow(packed, 0, tokens, cells.length - tokens), 0);
    return packed;
  }

  /** The gradient of `collect` for one part: like `spread`, but with zeros for padding. */
  spreadGradient(packed: Tensor, heads: number): Tensor {
    const { mask, sentences, length, tokens } = this.packing;
    const grid = this.spread(packed, 1, heads);
    if (tokens === sentences * length) return grid;
    const { device, dtype } = this.placement;
    const isReal = () => mask.map((value) => (value === 0 ? 1 : 0));
    return aten.mul_(
      grid,
      this.#once("real", () => upload(isReal(), [sentences, 1, length, 1], device, dtype)),
    );
  }

  free(): void {
    free([...this.#built.values()]);
  }

  #once(name: string, build: () => Tensor): Tensor {
    if (!this.#built.has(name)) this.#built.set(name, kept(build));
    return this.#built.get(name)!;
  }

  #spreadIndex(parts: number, heads: number): Tensor {
    const { sentences, length, rows } = this.packing;
    const index = new Int32Array(parts * heads * rows.length);
    let next = 0;
    for (let part = 0; part < parts; part++) {
      for (let sentence = 0; sentence < sentences; sentence++) {
        for (let head = 0; head < heads; head++) {
          for (let cell = sentence * length; cell < (sentence + 1) * length; cell++) {
            index[next++] = (rows[cell]! * parts + part) * heads + head;
          }
        }
      }
    }
    return uploadIndices(index, this.placement.device);
  }

  #collectIndex(parts: number, heads: number): Tensor {
    const { sentences, length, cells, positions } = this.packing;
    const index = new Int32Array(parts * heads * cells.length);
    let next = 0;
    for (let row = 0; row < cells.length; row++) {
      const sentence = Math.floor(cells[row]! / length);
      for (let part = 0; part < parts; part++) {
        for (let head = 0; head < heads; head++) {
          index[next++] = ((part * sentences + sentence) * heads + head) * length + positions[row]!;
        }
      }
    }
    return uploadIndices(index, this.placement.device);
  }
}
