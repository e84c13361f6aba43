import * as aten from "../../tensor/aten.ts";
import { DType, type Tensor } from "../../tensor/bridge.ts";
import { free, kept, scope } from "../../tensor/scope.ts";

export interface LossScaleState {
  factor: number;
  /** Updates since the factor last changed. */
  streak: number;
}

/** The loss is a sum over thousands of tokens, so it needs far less than the usual 65,536. */
const FIRST_FACTOR = 64;
const UPDATES_BEFORE_DOUBLING = 1000;

/**
 * Keeps fp16 gradients in range (Micikevicius et al. 2018). An update that overflows is skipped and halves the factor.
 * All of it stays on the device, so that the host never waits to learn of an overflow. The caller must `free` it.
 */
export class LossScale {
  readonly factor: Tensor;
  /** 1 if the latest gradients overflowed, and otherwise 0. */
  readonly overflowed: Tensor;
  readonly #streak: Tensor;

  constructor(device: string) {
    const scalar = (value: number, dtype: DType) => kept(() => aten.full([], value, dtype, undefined, device));
    this.factor = scalar(FIRST_FACTOR, DType.float32);
    this.overflowed = scalar(0, DType.float32);
    this.#streak = scalar(0, DType.int32);
  }

  get state(): LossScaleState {
    return { factor: aten.item(this.factor), streak: aten.item(this.#streak) };
  }

  set state({ factor, streak }: LossScaleState) {
    scope(() => {
      aten.fill_(this.factor, factor);
      aten.fill_(this.#streak, streak);
    });
  }

  /** Takes the factor out of the gradients, and chooses the next one. */
  unscale(gradients: Tensor): void {
    scope(() => {
      aten.fill_(this.overflowed, 0);
      aten.checkAndUnscale_([gradients], this.overflowed, aten.reciprocal(this.factor));
      aten.updateScale_(this.factor, this.#streak, this.overflowed, 2, 0.5, UPDATES_BEFORE_DOUBLING);
    });
  }

  free(): void {
    free(this.factor, this.overflowed, this.#streak);
  }
}
