// Multiplies two matrices on the device given, in a process that has libtorch's environment.
import * as aten from "../tensor/aten.ts";
import { DType } from "../tensor/bridge.ts";
import { scope } from "../tensor/scope.ts";

const total = scope(() => {
  const twos = aten.full([8, 8], 2, DType.float32, undefined, process.argv[2]!);
  return aten.item(aten.sum(aten.matmul(twos, twos)));
});
if (total !== 2 * 2 * 8 ** 3) throw new Error(`A product came out wrong, as ${total}.`);
