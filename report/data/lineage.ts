// What the plan says of where a model came from.
import type { StepKind } from "../../plan/kinds.ts";
import { isKind, type OutputRef, type Plan, type PlanStep, rowInputsOf } from "../../plan/plan.ts";
import { ownTokensOf } from "../../plan/steps/train.ts";
import { translationsOf } from "../../plan/steps/trial.ts";
import { defaultTagOf } from "../../plan/tags.ts";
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
  /** Its parent only learnt to restore monolingual text. */
  pretrained?: boolean;
  /** All that was mixed in is back-translated. */
  backTranslated?: boolean;
  /** The tag that it translates under, unless that is its own corpus's. */
  tag?: string;
}

const producerOf = (plan: Plan, ref?: OutputRef) => ref && plan.steps.find(({ name }) => name === ref.step);

/** These leave the same sentences in the same rows. */
const respellings: StepKind[] = ["normalize", "transliterate", "tag"];

function identifyCorpus(plan: Plan, ref: OutputRef): string {
  const step = producerOf(plan, ref)!;
  const given = isKind(step, "split") ? step.inputs[ref.output]?.[0] : undefined;
  if (given) return identifyCorpus(plan, given);
  const earlier = rowInputsOf(step).map((before) => identifyCorpus(plan, before));
  if (earlier.length === 0 || step.kind === "align") return `${step.name} ${ref.output}`;
  if (respellings.includes(step.kind)) return earlier[0]!;
  // Which model translated a text, or whose terms or words chose from it, decides the rows too.
  const { translations, dictionary, child } = step.inputs;
  return digestOf([earlier, step.kind, step.options, ref.output, translations, dictionary, child]);
}

function isSynthetic(plan: Plan, ref: OutputRef): boolean {
  const step = producerOf(plan, ref)!;
  const earlier = rowInputsOf(step);
  return isKind(step, "synthesize") || (earlier.length > 0 && earlier.every((own) => isSynthetic(plan, own)));
}

export function lineageOf(plan: Plan, training: PlanStep<"train">): Lineage {
  const [corpus, ...others] = ownTokensOf(training).map((tokens) => producerOf(plan, tokens)!.inputs.corpus![0]!);
  const parent = producerOf(plan, producerOf(plan, training.inputs.model?.[0])?.inputs.parent?.[0]);
  const { source, target } = training.options.sides;
  return {
    parent: parent?.name,
    corpus: identifyCorpus(plan, corpus!),
    spelling: digestOf([source.pipeline, target.pipeline]),
    mix:
      others
        .map((other) => identifyCorpus(plan, other))
        .sort()
        .join() || undefined,
    models: 1,
    ...(parent && isKind(parent, "train") && parent.options.noise && { pretrained: true }),
    ...(others.length > 0 && others.every((other) => isSynthetic(plan, other)) && { backTranslated: true }),
  };
}

/** Equal for trainings whose dev scores can be set side by side: the same task on the same rows, spelt alike. */
export function identifyDevSet(plan: Plan, { inputs, options }: PlanStep<"train">): string {
  return digestOf([inputs.dev!.map((ref) => identifyCorpus(plan, ref)), options.sides.target.pipeline, options.noise]);
}

/** The steps that translate the first test set for a system: one, or one for each of its seeds. */
export function translatorsOf(
  plan: Plan,
  comparison: PlanStep<"compare" | "contrast" | "terminology">,
  system: string,
): PlanStep[] {
  const refs = translationsOf(system, comparison.options, comparison.inputs.translations!);
  return refs.map((ref) => producerOf(plan, ref)!);
}

export const tagOf = (translator: PlanStep) => (isKind(translator, "translate") ? translator.options.tag : undefined);

export const modelsOf = (plan: Plan, translator: PlanStep) =>
  (translator.inputs.model ?? []).map((ref) => producerOf(plan, ref)!);

/**
 * Known only for models of this plan, and for an ensemble only if its members learnt from one corpus, and either all or
 * none had a parent or a mix. Of a list of seeds, the first stands for all.
 */
export function lineageOfSystem(plan: Plan, comparison: PlanStep<"compare">, system: string): Lineage | undefined {
  const translator = translatorsOf(plan, comparison, system)[0]!;
  const models = modelsOf(plan, translator);
  if (!models.every((model) => isKind(model, "train"))) return undefined;
  const members = models.map((model) => lineageOf(plan, model));
  const sorts = new Set(members.map(({ corpus, parent, mix }) => `${corpus} ${Boolean(parent ?? mix)} ${!parent}`));
  if (sorts.size !== 1) return undefined;
  const together = (field: "parent" | "mix") =>
    [...new Set(members.flatMap((member) => member[field] ?? []))].join(", ") || undefined;
  const tag = tagOf(translator);
  return {
    ...members[0]!,
    parent: together("parent"),
    mix: together("mix"),
    models: members.length,
    ...(tag !== undefined && tag !== defaultTagOf(models[0]!.options.sides.source) && { tag }),
  };
}
