// Multiplies two matrices on each device given, in a process that has libtorch's environment.
import * as aten from "../../tensor/aten.ts";
import { DType } from "../../tensor/bridge.ts";
import { scope } from "../../tensor/scope.ts";

for (const device of process.argv.slice(2)) {
  const total = scope(() => {
    const twos = aten.full([8, 8], 2, DType.float32, undefined, device);
    return aten.item(aten.sum(aten.matmul(twos, twos)));
  });
  if (total !== 2 * 2 * 8 ** 3) throw new Error(`A product on ${device} came out wrong, as ${total}.`);
}
