import type { Training } from "../../plan/training.ts";

/** The learning rate of an update. The first update is 1. */
export function rateAt(
  update: number,
  { schedule, learningRate, warmup }: Pick<Training, "schedule" | "learningRate" | "warmup">,
  width: number,
): number {
  const peakAt = Math.max(1, warmup);
  const peak = schedule === "noam" ? learningRate / Math.sqrt(width * peakAt) : learningRate;
  if (update < peakAt) return (peak * update) / peakAt;
  return schedule === "constant" ? peak : peak * Math.sqrt(peakAt / update);
}
