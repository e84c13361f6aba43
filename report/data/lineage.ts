// What the plan says of where a model came from.
import { isKind, type OutputRef, type Plan, type PlanStep } from "../../plan/plan.ts";
import { ownTokensOf } from "../../plan/steps/train.ts";
import { digestOf } from "../../store/digest.ts";

export interface Lineage {
  /** The step that holds the parent. */
  parent?: string;
  /** Equal for models that learnt from the same rows, however those were spelt. */
  corpus: string;
  /** Equal for models whose text went through the same normalisation and transliteration. */
  spelling: string;
  /** Equal for models that had the same other corpora mixed in. Absent if there were none but the parent's, rehearsed. */
  mix?: string;
  /** More than one in an ensemble. */
  models: number;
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

export function lineageOf(plan: Plan, training: PlanStep<"train">): Lineage {
  const [corpus, ...others] = ownTokensOf(training).map((tokens) =>
    digestOf(identifyCorpus(plan, producerOf(plan, tokens)!.inputs.corpus![0]!)),
  );
  return {
    parent: producerOf(plan, training.inputs.model?.[0])?.inputs.parent?.[0]?.step,
    corpus: corpus!,
    spelling: digestOf(training.options.sides),
    mix: others.sort().join() || undefined,
    models: 1,
  };
}

/** The steps that translate the first test set for a system: one, or one for each of its seeds. */
export function translatorsOf(plan: Plan, comparison: PlanStep<"compare">, system: string): PlanStep[] {
  const { systems, members = systems.map(() => 1) } = comparison.options;
  const index = systems.indexOf(system);
  const start = members.slice(0, index).reduce((sum, count) => sum + count, 0);
  return comparison.inputs.translations!.slice(start, start + members[index]!).map((ref) => producerOf(plan, ref)!);
}

export const modelsOf = (plan: Plan, translator: PlanStep) =>
  (translator.inputs.model ?? []).map((ref) => producerOf(plan, ref)!);

/**
 * Known only for models of this plan, and for an ensemble only if its members learnt from one corpus, and either all or
 * none had a parent or a mix. Of a list of seeds, the first stands for all.
 */
export function lineageOfSystem(plan: Plan, comparison: PlanStep<"compare">, system: string): Lineage | undefined {
  const models = modelsOf(plan, translatorsOf(plan, comparison, system)[0]!);
  if (!models.every((model) => isKind(model, "train"))) return undefined;
  const members = models.map((model) => lineageOf(plan, model));
  const sorts = new Set(members.map(({ corpus, parent, mix }) => `${corpus} ${Boolean(parent ?? mix)} ${!parent}`));
  if (sorts.size !== 1) return undefined;
  const together = (field: "parent" | "mix") =>
    [...new Set(members.flatMap((member) => member[field] ?? []))].join(", ") || undefined;
  return { ...members[0]!, parent: together("parent"), mix: together("mix"), models: members.length };
}
