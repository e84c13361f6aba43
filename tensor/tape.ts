import * as aten from "./aten.ts";
import type { Tensor } from "./bridge.ts";
import { free, keep, scope } from "./scope.ts";

interface Entry {
  outputs: Tensor[];
  saved: unknown;
  backward(gradients: (Tensor | undefined)[]): void;
}

/**
 * Reverse-mode differentiation over whole operations. Unlike libtorch's autograd, it lets each operation choose its
 * backward kernels and add its weights' gradients straight into fp32 sums.
 */
export class Tape {
  readonly #entries: Entry[] = [];
  readonly #gradients = new Map<Tensor, Tensor>();

  /** `backward` must not change the gradient that it is given. `output` and `saved` are freed once it has run. */
  record(output: Tensor, saved: unknown, backward: (gradient: Tensor) => void): void {
    this.recordMany([output], saved, ([gradient]) => backward(gradient!));
  }

  /** `backward` runs if any of the outputs has a gradient. */
  recordMany(outputs: Tensor[], saved: unknown, backward: Entry["backward"]): void {
    this.#entries.push({ outputs, saved, backward });
  }

  /** Adds to the gradient of `input`, which may already be freed: here it is only a name. */
  send(input: Tensor, gradient: Tensor): void {
    const earlier = this.#gradients.get(input);
    this.#gradients.set(input, keep(earlier === undefined ? aten.alias(gradient) : aten.add(earlier, gradient)));
    free(earlier);
  }

  /** Works back from `output`, and leaves the tape empty. */
  backward(output: Tensor, gradient: Tensor): void {
    scope(() => this.send(output, gradient));
    for (let entry = this.#entries.pop(); entry; entry = this.#entries.pop()) {
      const { outputs, saved, backward } = entry;
      const arrived = outputs.map((output) => this.#gradients.get(output));
      if (arrived.some((one) => one !== undefined)) scope(() => backward(arrived));
      for (const output of outputs) this.#gradients.delete(output);
      free(arrived, outputs, saved);
    }
  }

  /** Forgets a pass that failed halfway. */
  clear(): void {
    free([...this.#gradients.values()]);
    this.#gradients.clear();
    this.#entries.length = 0;
  }
}
