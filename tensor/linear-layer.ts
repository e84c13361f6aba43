// A linear layer's products, for one use or for a use at every step of a recurrence.
import * as aten from "./aten.ts";
import type { Tensor } from "./bridge.ts";
import { shapeOf } from "./host.ts";
import type { Activation, LinearWeights } from "./operations.ts";
import type { Products } from "./products.ts";
import { scope } from "./scope.ts";
import type { Timetable } from "./timetable.ts";
import type { NamedTensors, Weights } from "./weights.ts";

export interface LinearLayer {
  forward(x: Tensor, activation?: Activation): Tensor;
  inputGradient(gradient: Tensor): Tensor;
  /** Adds to the gradients of its weights. */
  learn(gradient: Tensor, x: Tensor): void;
}

export interface LayerParts {
  weights: Weights;
  products: Products;
  /** In training only. */
  gradients?: NamedTensors;
}

const tensorsOf = ({ weight, bias }: LinearWeights, { working }: Weights) => ({
  weight: working.get(weight),
  bias: bias === undefined ? undefined : working.get(bias),
});

export function linearLayer(names: LinearWeights, { weights, products, gradients }: LayerParts): LinearLayer {
  const { weight, bias } = tensorsOf(names, weights);
  return {
    forward: (x, activation) => products.forward(x, weight, bias, activation),
    inputGradient: (gradient) => products.inputGradient(gradient, weight),
    learn(gradient, x) {
      aten.add_(gradients!.get(names.weight), products.weightGradient(gradient, x));
      if (names.bias !== undefined) aten.add_(gradients!.get(names.bias), aten.sumAlong(gradient, [0]));
    },
  };
}

/** Its weight is laid out for the processor once, and `finish` finds that weight's gradient in one product. */
export function repeatedLayer(names: LinearWeights, parts: LayerParts, timetable: Timetable) {
  const { weights, products, gradients } = parts;
  const { weight, bias } = tensorsOf(names, weights);
  const [outputs, inputs] = shapeOf(weight) as [number, number];
  const prepared = products.prepare(weight);
  const learning = gradients && {
    transposed: scope(() => products.prepare(aten.contiguous(aten.transpose(weight, 0, 1)))),
    inputs: timetable.history(inputs, weights.placement.dtype),
    ofOutputs: timetable.history(outputs, weights.placement.dtype),
  };
  return {
    at: (step: number): LinearLayer => ({
      forward: (x, activation) => products.forward(x, prepared, bias, activation),
      inputGradient: (gradient) => products.forward(gradient, learning!.transposed),
      learn(gradient, x) {
        aten.copy_(learning!.inputs.steps[step]!, x);
        aten.copy_(learning!.ofOutputs.steps[step]!, gradient);
      },
    }),
    finish: () => linearLayer(names, parts).learn(learning!.ofOutputs.all, learning!.inputs.all),
  };
}
