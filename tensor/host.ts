// Moving numbers between JavaScript and tensors.
import * as aten from "./aten.ts";
import { bridge, DType, type HostArray, type Tensor } from "./bridge.ts";

/** Where tensors live, and the type that layers compute in. */
export interface Placement {
  device: string;
  dtype: (typeof DType)["float32" | "bfloat16" | "float16"];
}

const dtypeOf = (array: HostArray) => (array instanceof Float32Array ? DType.float32 : DType.int32);

export function shapeOf(tensor: Tensor): number[] {
  return bridge().shape(tensor);
}

export function countElements(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function upload(array: HostArray, shape: readonly number[], device: string, dtype: DType): Tensor {
  // Staged in pinned memory, so that the copy to a card does not wait for the work that is queued there.
  const staged = aten.empty(shape, dtype, undefined, "cpu", device !== "cpu");
  overwrite(staged, array);
  return device === "cpu" ? staged : aten.toDevice(staged, device, dtype, true);
}

export function uploadIndices(indices: Int32Array, device: string): Tensor {
  return upload(indices, [indices.length], device, DType.int64);
}

export function overwrite(tensor: Tensor, array: HostArray): void {
  bridge().copyFromArray(tensor, array, dtypeOf(array));
}

export function download<Result extends HostArray>(tensor: Tensor, allocate: (length: number) => Result): Result {
  const array = allocate(countElements(shapeOf(tensor)));
  bridge().copyToArray(tensor, array, dtypeOf(array));
  return array;
}

export const toFloats = (tensor: Tensor): Float32Array => download(tensor, (length) => new Float32Array(length));

export const toIntegers = (tensor: Tensor): Int32Array => download(tensor, (length) => new Int32Array(length));
