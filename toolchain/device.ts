import { AsyncLocalStorage } from "node:async_hooks";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { UserError } from "../plan/errors.ts";

let capabilities: number[] | undefined;

/** The compute capability of each NVIDIA card that this process may use. */
function cardCapabilities(): number[] {
  if (["", "-1"].includes(process.env.CUDA_VISIBLE_DEVICES ?? "all")) return [];
  if (!capabilities) {
    const query = spawnSync("nvidia-smi", ["--query-gpu=compute_cap", "--format=csv,noheader"], { encoding: "utf8" });
    capabilities = query.status === 0 ? query.stdout.trim().split("\n").map(Number).filter(Boolean) : [];
  }
  return capabilities;
}

export const hasCard = () => cardCapabilities().length > 0;

const assumed = new AsyncLocalStorage<string | undefined>();

/** For commands that plan or prepare for another machine: within `use`, the device is "cpu" or "cuda" as told. */
export function assumingDevice<Result>(kind: string | undefined, use: () => Promise<Result>): Promise<Result> {
  return assumed.run(kind, use);
}

/** Turns "auto", "cpu", "cuda" or "cuda:N" into a device of this machine. */
export function chooseDevice(wanted: string): string {
  if (assumed.getStore() === "cuda") return "cuda:0";
  if (wanted === "cpu" || assumed.getStore() === "cpu") return "cpu";
  const cards = cardCapabilities().length;
  if (wanted === "auto") return cards > 0 ? "cuda:0" : "cpu";
  const index = Number(wanted.split(":")[1] ?? 0);
  if (index < cards) return `cuda:${index}`;
  throw new UserError(`The device is set to "${wanted}", but nvidia-smi finds ${cards} cards. Set it to "auto".`);
}

/** Whether bf16 products run in hardware. Emulated ones are slower than fp32. */
export function hasFastBfloat16(device: string): boolean {
  if (device !== "cpu") return cardCapabilities().every((capability) => capability >= 8);
  return process.platform === "linux" && /\b(avx512|amx)_bf16\b/.test(readFileSync("/proc/cpuinfo", "utf8"));
}

/** Cards since Volta have fast fp16, and those since Ampere bf16, which needs no loss scaling. */
export function fastestPrecision(device: string): "fp32" | "bf16" | "fp16" {
  if (hasFastBfloat16(device)) return "bf16";
  return device !== "cpu" && cardCapabilities().every((capability) => capability >= 7) ? "fp16" : "fp32";
}
