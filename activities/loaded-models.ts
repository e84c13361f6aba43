// Planning reads no files, so its checks of a model are made here, at submission, for one that is loaded.
import { readDescriptionFile } from "../model/description-file.ts";
import { checkFitsParent } from "../plan/architecture.ts";
import { isKind, type OutputRef, type Plan, type PlanStep } from "../plan/plan.ts";
import { writesLowerCase } from "../plan/steps/evaluate.ts";
import { checkCanBeScored, type Writer } from "../plan/steps/trial.ts";
import type { Store } from "../store/store.ts";
import { findSavedModel } from "./saved-model.ts";

/** Returns the step as it is, except that a comparison learns which loaded systems write lower case. */
export function checkLoadedModels(store: Store, plan: Plan, step: PlanStep): PlanStep {
  const producerOf = (ref: OutputRef) => plan.steps.find(({ name }) => name === ref.step)!;
  const describe = ({ options }: PlanStep<"load">) =>
    readDescriptionFile(findSavedModel(store, options.reference).folder);

  function firstAncestorOf(child: PlanStep): PlanStep {
    const [parent] = child.inputs.parent ?? child.inputs.model ?? [];
    return parent ? firstAncestorOf(producerOf(parent)) : child;
  }

  function loadedWritersOf(translations: OutputRef): Writer[] {
    return (producerOf(translations).inputs.model ?? []).map(producerOf).flatMap((given) => {
      const model = isKind(given, "export") ? producerOf(given.inputs.model![0]!) : given;
      if (!isKind(model, "load")) return [];
      const { language, pipeline } = describe(model).sides.target;
      return { name: model.options.reference, targetLanguage: language, targetPipeline: pipeline };
    });
  }

  if (isKind(step, "initialize")) {
    const ancestor = firstAncestorOf(step);
    if (isKind(ancestor, "load"))
      checkFitsParent(step.options.architecture, describe(ancestor).architecture, step.label);
  }
  if (!isKind(step, "compare")) return step;

  const { systems, members, testSets, lowercase } = step.options;
  const lowercased = new Set(step.options.lowercased);
  const unread = [...step.inputs.translations!];
  for (const { name, targetLanguage } of testSets) {
    for (const [index, system] of systems.entries()) {
      for (const writer of unread.splice(0, members?.[index] ?? 1).flatMap(loadedWritersOf)) {
        checkCanBeScored(step.label, writer, name, targetLanguage);
        if (!lowercase && writesLowerCase(writer)) lowercased.add(system);
      }
    }
  }
  return lowercased.size > 0 ? { ...step, options: { ...step.options, lowercased: [...lowercased] } } : step;
}
