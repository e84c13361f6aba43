import * as aten from "./aten.ts";
import { DType, type Tensor } from "./bridge.ts";
import { countElements, type Placement } from "./host.ts";
import type { WeightSpec } from "./operations.ts";
import { free, keep, kept, scope } from "./scope.ts";

/** Named tensors that are views of one flat tensor, so that a single call can update, copy or save them all. */
export class NamedTensors {
  readonly specs: readonly WeightSpec[];
  readonly flat: Tensor;
  readonly #views = new Map<string, Tensor>();

  /** All zero. The caller must `free` it. */
  constructor(specs: readonly WeightSpec[], device: string, dtype: DType = DType.float32) {
    this.specs = specs;
    const total = specs.reduce((sum, { shape }) => sum + countElements(shape), 0);
    this.flat = kept(() => aten.zeros([total], dtype, undefined, device));
    let offset = 0;
    scope(() => {
      for (const { name, shape } of specs) {
        const size = countElements(shape);
        this.#views.set(name, keep(aten.view(aten.narrow(this.flat, 0, offset, size), shape)));
        offset += size;
      }
    });
  }

  get(name: string): Tensor {
    const tensor = this.#views.get(name);
    if (tensor === undefined) throw new Error(`The model has no weight "${name}".`);
    return tensor;
  }

  free(): void {
    free(this.flat, [...this.#views.values()]);
  }
}

/** A model's weights in fp32, and the copy of them that layers compute with. In fp32 the two are one. */
export class Weights {
  readonly placement: Placement;
  readonly master: NamedTensors;
  readonly working: NamedTensors;

  constructor(specs: readonly WeightSpec[], placement: Placement) {
    const { device, dtype } = placement;
    this.placement = placement;
    this.master = new NamedTensors(specs, device);
    this.working = dtype === DType.float32 ? this.master : new NamedTensors(specs, device, dtype);
  }

  /** Call after each change to the master weights. */
  refresh(): void {
    if (this.working !== this.master) scope(() => void aten.copy_(this.working.flat, this.master.flat));
  }

  free(): void {
    this.master.free();
    this.working.free();
  }
}
