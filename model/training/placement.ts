import { cpus } from "node:os";
import type { Training } from "../../plan/training.ts";
import { DType } from "../../tensor/bridge.ts";
import type { Placement } from "../../tensor/host.ts";
import { fastestPrecision } from "../../toolchain/device.ts";

const dtypes = { fp32: DType.float32, bf16: DType.bfloat16, fp16: DType.float16 };

export function placementFor(device: string, precision: Training["precision"]): Placement {
  return { device, dtype: dtypes[precision === "auto" ? fastestPrecision(device) : precision] };
}

export function describeHardware({ device, dtype }: Placement, threads: number): string {
  const processor = device === "cpu" ? `${cpus()[0]?.model.trim() ?? "cpu"}, threads: ${threads}` : "CUDA";
  return `${processor}, ${Object.entries(dtypes).find(([, each]) => each === dtype)![0]}`;
}
