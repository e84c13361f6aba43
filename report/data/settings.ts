import { isKind, type PlanStep } from "../../plan/plan.ts";
import { ownTokensOf } from "../../plan/steps/train.ts";

/** A step's options. What a training decides from its data stands here only once `used`, from its summary, tells. */
export function settingsOf(step: PlanStep, used?: { rehearse?: boolean }): Record<string, unknown> {
  if (!isKind(step, "train")) return { ...step.options };
  const { rehearse, weights } = step.options;
  return {
    ...used,
    ...step.options,
    sizing: undefined,
    rehearse: rehearse === true || used?.rehearse,
    weights: weights.slice(0, ownTokensOf(step).length),
  };
}
