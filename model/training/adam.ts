import * as aten from "../../tensor/aten.ts";
import { DType, type Tensor } from "../../tensor/bridge.ts";
import type { WeightSpec } from "../../tensor/operations.ts";
import { scope } from "../../tensor/scope.ts";
import { NamedTensors } from "../../tensor/weights.ts";

const EPSILON = 1e-8;

interface StepSettings {
  rate: number;
  betas: readonly [number, number];
  weightDecay: number;
  /** Nothing changes if this holds 1. */
  skipIfOne?: Tensor;
}

/** Adam (Kingma and Ba 2015) with decoupled weight decay, over all weights in one call. The caller must `free` it. */
export class Adam {
  /** Updates so far, a parent's included if its state was inherited. */
  steps = 0;
  readonly moments: { "first.": NamedTensors; "second.": NamedTensors };
  readonly #device: string;

  constructor(specs: readonly WeightSpec[], device: string) {
    this.moments = { "first.": new NamedTensors(specs, device), "second.": new NamedTensors(specs, device) };
    this.#device = device;
  }

  /** Changes the weights called `names`, or all of them. */
  step(weights: NamedTensors, gradients: NamedTensors, settings: StepSettings, names?: readonly string[]): void {
    const { rate, betas, weightDecay, skipIfOne } = settings;
    const chosen = (tensors: NamedTensors) => names?.map((name) => tensors.get(name)) ?? [tensors.flat];
    const [first, second] = [chosen(this.moments["first."]), chosen(this.moments["second."])];
    this.steps++;
    scope(() => {
      const steps = Array(first.length).fill(aten.full([], this.steps, DType.float32, undefined, this.#device));
      const rest = [rate, ...betas, weightDecay, EPSILON, false, false, undefined, skipIfOne] as const;
      aten.fusedAdamW_(chosen(weights), chosen(gradients), first, second, [], steps, ...rest);
    });
  }

  free(): void {
    for (const moment of Object.values(this.moments)) moment.free();
  }
}
