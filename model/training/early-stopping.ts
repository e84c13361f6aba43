// Early stopping keeps no state of its own: everything follows from the validations so far.
import type { Criterion, Training } from "../../plan/training.ts";
import type { DevScores } from "./validation.ts";

export interface Validation extends DevScores {
  update: number;
  epoch: number;
  learningRate: number;
  /** Unsmoothed, by target piece, over the updates since the validation before. */
  trainingLoss: number;
}

type Rule = Pick<Training, "stopOn" | "patience">;

const merit = (validation: DevScores, criterion: Criterion) =>
  criterion === "perplexity" ? -validation.perplexity : validation[criterion]!;

/** The best by the first criterion. The others break ties, and then the earlier one wins. */
export function bestOf(validations: readonly Validation[], stopOn: Rule["stopOn"]): Validation | undefined {
  const lead = (a: Validation, b: Validation) =>
    stopOn.map((criterion) => merit(a, criterion) - merit(b, criterion)).find((gain) => gain !== 0) ?? 0;
  return validations.reduce<Validation | undefined>(
    (best, validation) => (!best || lead(validation, best) > 0 ? validation : best),
    undefined,
  );
}

/** The update at which patience first ran out, if it has. */
export function convergedAt(validations: readonly Validation[], { stopOn, patience }: Rule): number | undefined {
  const records = new Map(stopOn.map((criterion) => [criterion, -Infinity]));
  let withoutGain = 0;
  for (const validation of validations) {
    withoutGain++;
    for (const [criterion, record] of records) {
      if (merit(validation, criterion) <= record) continue;
      records.set(criterion, merit(validation, criterion));
      withoutGain = 0;
    }
    if (withoutGain >= patience) return validation.update;
  }
  return undefined;
}
