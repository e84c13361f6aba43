import { cpus } from "node:os";
import type { Training } from "../plan/training.ts";
import { DType } from "../tensor/bridge.ts";
import type { Placement } from "../tensor/host.ts";
import { hasFastBfloat16 } from "../toolchain/device.ts";

export function placementFor(device: string, precision: Training["precision"]): Placement {
  const bfloat16 = precision === "auto" ? hasFastBfloat16(device) : precision === "bf16";
  return { device, dtype: bfloat16 ? DType.bfloat16 : DType.float32 };
}

export function describeHardware({ device, dtype }: Placement, threads: number): string {
  const processor = device === "cpu" ? `${cpus()[0]?.model.trim() ?? "cpu"}, threads: ${threads}` : "CUDA";
  return `${processor}, ${dtype === DType.bfloat16 ? "bf16" : "fp32"}`;
}
