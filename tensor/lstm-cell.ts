// One step of an LSTM, and its gradient. It computes in fp32: in bf16, small additions to a cell would round away.
import * as aten from "./aten.ts";
import { DType, type Tensor } from "./bridge.ts";
import type { Placement } from "./host.ts";
import { free, scope } from "./scope.ts";
import type { Tape } from "./tape.ts";

type Gates = [input: Tensor, forget: Tensor, candidate: Tensor, output: Tensor];

/** tanh(x) is 2 sigmoid(2x) - 1, which a CPU computes several times faster. */
const stretched = (sigmoidOfDouble: Tensor) => aten.subtractFrom(sigmoidOfDouble, -1, -2);

export function lstmCell(sums: Tensor, before: Tensor, dtype: Placement["dtype"], tape?: Tape): [Tensor, Tensor] {
  const { results, saved } = scope(() => {
    const opened = aten.to(sums, DType.float32);
    const gates = aten.chunk(opened, 4, 1) as Gates;
    aten.add_(gates[2], gates[2]);
    aten.sigmoid_(opened);
    const candidate = stretched(gates[2]);
    const cell = aten.addcmul_(aten.mul(gates[1], before), gates[0], candidate, 1);
    const shown = stretched(aten.sigmoid_(aten.add(cell, cell)));
    const results: [Tensor, Tensor] = [aten.to(aten.mul(gates[3], shown), dtype), cell];
    return { results, saved: { opened, gates, candidate, shown } };
  });
  if (!tape) free(saved);
  tape?.recordMany(results, saved, ([arrived, fromLater]) => {
    const { opened, gates, candidate, shown } = saved;
    const [input, forget, , output] = gates;
    const ofHidden = aten.to(arrived!, DType.float32);
    const ofCell = aten.tanhBackward(aten.mul(ofHidden, output), shown);
    if (fromLater !== undefined) aten.add_(ofCell, fromLater);
    const ofGates = [
      aten.mul(ofCell, candidate),
      aten.mul(ofCell, before),
      aten.mulScalar_(aten.mul(ofCell, input), 4),
      aten.mul(ofHidden, shown),
    ];
    tape.send(sums, aten.to(aten.sigmoidBackward(aten.cat(ofGates, 1), opened), dtype));
    tape.send(before, aten.mul_(ofCell, forget));
  });
  return results;
}
