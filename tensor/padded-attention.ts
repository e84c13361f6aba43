import * as aten from "./aten.ts";
import { attend, attendBackward } from "./attention.ts";
import type { AttentionKernel } from "./attention-kernel.ts";
import type { Tensor } from "./bridge.ts";
import { shapeOf } from "./host.ts";

/** Runs anywhere: it pads the sentences to a grid, and packs the result again. */
export const paddedAttention: AttentionKernel = ({ inputs, heads, causal, dropout }) => {
  const [queryLayout, keyLayout] = [inputs[0]![1], inputs.at(-1)![1]];
  const { device, dtype } = queryLayout.placement;
  const grids = inputs.map(([packed, layout, parts]) => layout.spread(packed, parts, heads));
  const shapes = grids.map(shapeOf);
  const { output, attended } = attend(
    grids.flatMap((grid) => aten.unbind(grid, 0)) as [Tensor, Tensor, Tensor],
    causal ? keyLayout.causalMask : keyLayout.paddingMask,
    (weights) => dropout?.masks.maskFor(weights, dropout.rate),
  );
  return {
    output: queryLayout.collect(output, 1, heads),
    saved: attended,
    backward(gradient) {
      const ofGrids = shapes.map((shape) => aten.empty(shape, dtype, undefined, device));
      const [ofOutput] = aten.unbind(queryLayout.spreadGradient(gradient, heads), 0) as [Tensor];
      const ofParts = ofGrids.flatMap((grid) => aten.unbind(grid, 0));
      attendBackward(ofOutput, attended, ofParts);
      return inputs.map(([, layout, parts], index) => layout.collect(ofGrids[index]!, parts, heads));
    },
  };
};
