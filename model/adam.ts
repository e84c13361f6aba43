import * as aten from "../tensor/aten.ts";
import { DType } from "../tensor/bridge.ts";
import type { WeightSpec } from "../tensor/operations.ts";
import { scope } from "../tensor/scope.ts";
import { NamedTensors } from "../tensor/weights.ts";

const EPSILON = 1e-8;

/** Adam (Kingma and Ba 2015) over all weights in one call. The caller must `free` it. */
export class Adam {
  /** Updates so far, a parent's included if its state was inherited. */
  steps = 0;
  readonly moments: { "first.": NamedTensors; "second.": NamedTensors };
  readonly #device: string;

  constructor(specs: readonly WeightSpec[], device: string) {
    this.moments = { "first.": new NamedTensors(specs, device), "second.": new NamedTensors(specs, device) };
    this.#device = device;
  }

  step(weights: NamedTensors, gradients: NamedTensors, rate: number, [beta1, beta2]: readonly [number, number]): void {
    this.steps++;
    scope(() => {
      const steps = aten.full([], this.steps, DType.float32, undefined, this.#device);
      const [first, second] = [[this.moments["first."].flat], [this.moments["second."].flat]];
      const settings = [rate, beta1, beta2, 0, EPSILON, false, false] as const;
      aten.fusedAdam_([weights.flat], [gradients.flat], first, second, [], [steps], ...settings);
    });
  }

  free(): void {
    for (const moment of Object.values(this.moments)) moment.free();
  }
}
