// FlashAttention (Dao 2023) reads packed rows as they are, so a card neither pads them nor stores the weights.
import * as aten from "./aten.ts";
import type { AttentionInput, AttentionKernel } from "./attention-kernel.ts";
import { DType, type Tensor } from "./bridge.ts";
import { Grid } from "./grid.ts";
import { type Placement, shapeOf, toFloats, upload } from "./host.ts";
import { pack } from "./packing.ts";
import { paddedAttention } from "./padded-attention.ts";
import { scope } from "./scope.ts";

/** The layouts must have no filler rows. */
export const packedAttention: AttentionKernel = ({ inputs, heads, causal, dropout }) => {
  const [queryLayout, keyLayout] = [inputs[0]![1], inputs.at(-1)![1]];
  // Each is [rows, heads, head size].
  const parts = inputs.flatMap(([packed, , count]) =>
    aten.unbind(aten.view(packed, [shapeOf(packed)[0]!, count, heads, -1]), 1),
  ) as [Tensor, Tensor, Tensor];
  const settings: aten.FlashSettings = [
    queryLayout.starts,
    keyLayout.starts,
    queryLayout.packing.length,
    keyLayout.packing.length,
    dropout?.rate ?? 0,
    causal,
  ];
  dropout?.masks.seedKernels();
  const [byHead, logSumExp, randomState, unused] = aten.flashAttention(...parts, ...settings, false);
  const shape = shapeOf(byHead);
  return {
    output: aten.reshape(byHead, [shape[0]!, -1]),
    saved: [parts, byHead, logSumExp, randomState, unused],
    backward(gradient) {
      const ofOutput = aten.reshape(gradient, shape);
      const ofParts = aten.flashAttentionBackward(
        ofOutput,
        ...parts,
        byHead,
        logSumExp,
        ...settings,
        randomState,
        unused,
      );
      return inputs.map(([, layout, count]) =>
        aten.view(aten.cat(ofParts.splice(0, count), 1), [layout.packing.tokens, -1]),
      );
    },
  };
};

const verdicts = new Map<string, boolean>();

/**
 * Whether libtorch has the kernel depends on its build, the card, the number type and the head size, and it has no
 * operator that tells. So each combination is tried once, and must agree with padded attention.
 */
export function canAttendPacked(placement: Placement, headSize: number): boolean {
  if (placement.device === "cpu" || placement.dtype === DType.float32) return false;
  const key = `${placement.device} ${placement.dtype} ${headSize}`;
  if (!verdicts.has(key)) verdicts.set(key, agreesWithPadded(placement, headSize));
  return verdicts.get(key)!;
}

export function agreesWithPadded(placement: Placement, headSize: number): boolean {
  const heads = 2;
  const layoutOf = (...lengths: number[]) => new Grid(pack(lengths.map((length) => new Int32Array(length))), placement);
  const [target, source] = [layoutOf(3, 7, 1), layoutOf(5, 2, 9)];
  const rowsOf = (layout: Grid, parts: number): AttentionInput => {
    const shape = [layout.packing.tokens, parts * heads * headSize] as const;
    const values = Float32Array.from({ length: shape[0] * shape[1] }, (_, index) => Math.sin(index ** 2 + parts));
    return [upload(values, shape, placement.device, placement.dtype), layout, parts];
  };
  const resultsOf = (kernel: AttentionKernel) =>
    scope(() =>
      [
        { inputs: [rowsOf(target, 3)], causal: true },
        { inputs: [rowsOf(target, 1), rowsOf(source, 2)], causal: false },
      ].flatMap((request) => {
        const { output, backward } = kernel({ ...request, heads });
        return [output, ...backward(rowsOf(target, 1)[0])].flatMap((tensor) => [...toFloats(tensor)]);
      }),
    );
  try {
    const [expected, actual] = [resultsOf(paddedAttention), resultsOf(packedAttention)];
    return expected.every((value, index) => Math.abs(value - actual[index]!) < 0.05);
  } catch {
    return false;
  } finally {
    target.free();
    source.free();
  }
}
