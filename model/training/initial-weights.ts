import * as aten from "../../tensor/aten.ts";
import { bridge, DType } from "../../tensor/bridge.ts";
import { scope } from "../../tensor/scope.ts";
import type { NamedTensors } from "../../tensor/weights.ts";

/** Drawn on the CPU, so that a seed gives the same model on every device. */
export function drawInitialWeights(weights: NamedTensors, seed: number): void {
  bridge().seed(seed);
  for (const { name, shape } of weights.specs) {
    scope(() => {
      const [outputs, inputs] = shape as [number, number?];
      const values = aten.empty(shape, DType.float32, undefined, "cpu");
      // An LSTM's four gates are four layers, and it starts with its forget gate open.
      const parts = name.includes(".gates.") ? 4 : 1;
      if (inputs === undefined) aten.fill_(values, name.endsWith(".bias") ? 0 : 1);
      else if (name.endsWith("embedding")) aten.normal_(values, 0, inputs ** -0.5);
      else {
        const glorotBound = Math.sqrt(6 / (inputs + outputs / parts));
        aten.uniform_(values, -glorotBound, glorotBound);
      }
      if (name.endsWith(".gates.bias")) aten.fill_(aten.chunk(values, parts, 0)[1]!, 1);
      aten.copy_(weights.get(name), values);
    });
  }
}
