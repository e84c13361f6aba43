import * as aten from "./aten.ts";
import { bridge, DType, type Tensor } from "./bridge.ts";
import { countElements, type Placement, shapeOf } from "./host.ts";
import { deriveSeed, type Random, seededRandom } from "./random.ts";
import { free, kept } from "./scope.ts";

/** How many places a mask can start at. */
const OFFSETS = 2 ** 20;

/**
 * Dropout masks, as windows at random offsets into one long mask that is drawn once. Each element is still dropped
 * independently of its neighbours and afresh in every batch, but no batch pays for millions of random numbers.
 */
export class DropoutMasks {
  readonly #seed: number;
  readonly #placement: Placement;
  readonly #pools = new Map<string, Tensor>();
  #random: Random;

  constructor(seed: number, placement: Placement) {
    this.#seed = seed;
    this.#placement = placement;
    this.#random = seededRandom(seed);
  }

  /** The masks that follow depend on these numbers and the seed alone, so a resumed run draws the same ones. */
  startBatch(...position: number[]): void {
    this.#random = seededRandom(this.#seed, ...position);
  }

  /** A single choice, such as for a layer or a word. */
  drops(rate: number): boolean {
    return rate > 0 && this.#random(2 ** 30) < rate * 2 ** 30;
  }

  /** For a kernel that draws its own mask. */
  seedKernels(): void {
    bridge().seed(this.#random(2 ** 30));
  }

  /** Shaped like `x`: 0 where an element is dropped, and elsewhere the factor that keeps the mean. */
  maskFor(x: Tensor, rate: number): Tensor {
    const shape = shapeOf(x);
    const count = countElements(shape);
    // A pool's size follows from this request alone, and not from the requests before it.
    const pool = this.#pool(rate, OFFSETS + 2 ** Math.max(21, Math.ceil(Math.log2(count))));
    return aten.view(aten.narrow(pool, 0, this.#random(OFFSETS), count), shape);
  }

  #pool(rate: number, size: number): Tensor {
    const key = `${rate} ${size}`;
    let pool = this.#pools.get(key);
    if (pool === undefined) {
      const { device, dtype } = this.#placement;
      bridge().seed(deriveSeed(this.#seed, size, Math.round(rate * 1e6)));
      pool = kept(() => {
        const draws = aten.uniform_(aten.empty([size], DType.float32, undefined, device), 0, 1);
        return aten.mulScalar_(aten.to(aten.atLeast(draws, rate), dtype), 1 / (1 - rate));
      });
      this.#pools.set(key, pool);
    }
    return pool;
  }

  free(): void {
    free([...this.#pools.values()]);
  }
}
