// The typed face of bridge.cc. The addon loads on first use, so importing this file loads no native code.
import { createRequire } from "node:module";

/** A handle on a libtorch tensor. See scope.ts for who frees it. */
export type Tensor = bigint & { readonly brand: "Tensor" };

/** libtorch's codes for element types. */
export const DType = {
  uint8: 0,
  int32: 3,
  int64: 4,
  float16: 5,
  float32: 6,
  float64: 7,
  bool: 11,
  bfloat16: 15,
} as const;
export type DType = (typeof DType)[keyof typeof DType];

export type HostArray = Float32Array | Int32Array;

interface Bridge {
  findOperator(name: string, overload: string): ((...args: unknown[]) => unknown) | undefined;
  free(...tensors: Tensor[]): void;
  countTensors(): number;
  shape(tensor: Tensor): number[];
  copyFromArray(tensor: Tensor, array: HostArray, dtype: DType): void;
  copyToArray(tensor: Tensor, array: HostArray, dtype: DType): void;
  seed(seed: number): void;
}

let loaded: Bridge | undefined;

export function bridge(): Bridge {
  if (loaded) return loaded;
  const path = process.env.KUNAR_BRIDGE;
  if (!path) throw new Error("This process cannot use libtorch: start it with the variables of torchEnvironment().");
  loaded = createRequire(import.meta.url)(path) as Bridge;
  return loaded;
}

export function isOutOfMemory(error: unknown): boolean {
  return error instanceof Error && /out of memory|can't allocate memory|ALLOC_FAILED|bad_alloc/.test(error.message);
}
