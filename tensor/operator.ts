import { bridge, type Tensor } from "./bridge.ts";
import { adopt } from "./scope.ts";

/** One of libtorch's operators, as "name" or "name.overload". Its results belong to the caller's scope. */
export function operator<Arguments extends unknown[], Result = Tensor>(signature: string) {
  let call: ((...args: unknown[]) => unknown) | undefined;
  return (...args: Arguments): Result => {
    call ??= findOperator(signature);
    if (!call) throw new Error(`This libtorch has no operator ${signature}.`);
    return adopt(call(...args)) as Result;
  };
}

export function findOperator(signature: string) {
  const [name, overload = ""] = signature.split(".") as [string, string?];
  return bridge().findOperator(name.includes("::") ? name : `aten::${name}`, overload);
}
