// What the plan says of where a model came from.
import { isKind, type OutputRef, type Plan, type PlanStep } from "../../plan/plan.ts";

export interface Lineage {
  /** The step that holds the parent. */
  parent?: string;
  /** Equal for models that learnt from the same rows, however those were spelt. */
  corpus: string;
  /** Whether other corpora were mixed in. */
  mixed: boolean;
}

const producerOf = (plan: Plan, ref?: OutputRef) => ref && plan.steps.find(({ name }) => name === ref.step);

function identifyCorpus(plan: Plan, ref: OutputRef): string {
  const step = producerOf(plan, ref)!;
  const [before] = step.inputs.corpus ?? [];
  if (!before) return step.name;
  const earlier = identifyCorpus(plan, before);
  if (isKind(step, "normalize") || isKind(step, "transliterate")) return earlier;
  return `${earlier} ${step.kind} ${JSON.stringify(step.options)} ${ref.output}`;
}

export function lineageOf(plan: Plan, training: PlanStep): Lineage {
  const encoding = producerOf(plan, training.inputs.tokens![0])!;
  return {
    parent: producerOf(plan, training.inputs.model?.[0])?.inputs.parent?.[0]?.step,
    corpus: identifyCorpus(plan, encoding.inputs.corpus![0]!),
    mixed: training.inputs.tokens!.length > 1,
  };
}

/**
 * Known only if a model of this plan translates alone: an ensemble would not be a fair match for a model. Of a list
 * of seeds, the first stands for all.
 */
export function lineageOfSystem(plan: Plan, comparison: PlanStep<"compare">, system: string): Lineage | undefined {
  const { systems, members } = comparison.options;
  const place = systems.slice(0, systems.indexOf(system)).reduce((sum, _, index) => sum + (members?.[index] ?? 1), 0);
  const models = producerOf(plan, comparison.inputs.translations![place])?.inputs.model ?? [];
  const training = models.length === 1 ? producerOf(plan, models[0]) : undefined;
  return training && isKind(training, "train") ? lineageOf(plan, training) : undefined;
}
