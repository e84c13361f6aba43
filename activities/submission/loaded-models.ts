// Planning reads no files, so its checks of a model are made here, at submission, for one that is loaded or published.
import { type DescriptionFile, readDescriptionFile } from "../../model/description-file.ts";
import { checkFitsParent } from "../../plan/architecture.ts";
import { UserError } from "../../plan/errors.ts";
import { namesOneLanguage, shortestCode } from "../../plan/languages.ts";
import { isKind, type OutputRef, type Plan, type PlanStep } from "../../plan/plan.ts";
import { writesLowerCase } from "../../plan/steps/evaluate.ts";
import { checkCanBeScored, type Writer } from "../../plan/steps/trial.ts";
import { languageUnder } from "../../plan/tags.ts";
import type { Store } from "../../store/store.ts";
import { findSavedModel } from "./saved-model.ts";

/**
 * Returns the step as it is, except that a comparison learns which loaded systems write lower case, and which descend
 * from a published model. `plan` holds the earlier steps, pinned.
 */
export function checkLoadedModels(store: Store, plan: Plan, step: PlanStep): PlanStep {
  const producerOf = (ref: OutputRef) => plan.steps.find(({ name }) => name === ref.step)!;
  const describe = ({ options }: PlanStep<"load">) =>
    readDescriptionFile(findSavedModel(store, options.reference).folder);
  const modelsOf = (translations: OutputRef) => (producerOf(translations).inputs.model ?? []).map(producerOf);

  function firstAncestorOf(child: PlanStep): Partial<Pick<DescriptionFile, "architecture" | "published">> {
    const [parent] = child.inputs.parent ?? child.inputs.model ?? [];
    if (parent) return firstAncestorOf(producerOf(parent));
    if (isKind(child, "pretrained")) return { ...child.options.facts, published: child.options.published };
    return isKind(child, "load") ? describe(child) : {};
  }

  function loadedWritersOf(translations: OutputRef, language: string): Writer[] {
    return modelsOf(translations).flatMap((given) => {
      const model = isKind(given, "export") ? producerOf(given.inputs.model![0]!) : given;
      const { tag } = (producerOf(translations) as PlanStep<"translate">).options;
      if (isKind(model, "pretrained") && tag === undefined) checkWrites(step.label, model, language);
      if (!isKind(model, "load")) return [];
      const { sides } = describe(model);
      const written = languageUnder(sides, tag);
      const targetLanguage = written && namesOneLanguage(written) ? written : undefined;
      return { name: model.options.reference, targetLanguage, targetPipeline: sides.target.pipeline };
    });
  }

  function publishedParentsOf(translations: OutputRef): string[] {
    const { kind, inputs } = producerOf(translations);
    if (kind === "replace") return inputs.translations!.flatMap(publishedParentsOf);
    return modelsOf(translations).flatMap((model) => firstAncestorOf(model).published?.name ?? []);
  }

  if (isKind(step, "initialize")) {
    const { architecture } = firstAncestorOf(step);
    if (architecture) checkFitsParent(step.options.architecture, architecture, step.label);
  }
  if (isKind(step, "train") && step.options.noise && firstAncestorOf(step).published) {
    throw new UserError(
      `${step.label}: pre-training reads and writes the same pieces, but a published model cuts its source and its ` +
        'target differently. Leave "from" out, or use monolingual text through backTranslate().',
    );
  }
  if (!isKind(step, "compare") && !isKind(step, "contrast") && !isKind(step, "terminology")) return step;

  const { systems, members, testSets } = step.options;
  const lowerCaseWriters: string[] = [];
  const published = new Map<string, string[]>();
  const unread = [...step.inputs.translations!];
  for (const { name, targetLanguage } of testSets) {
    for (const [index, system] of systems.entries()) {
      const own = unread.splice(0, members?.[index] ?? 1);
      for (const writer of own.flatMap((translations) => loadedWritersOf(translations, targetLanguage))) {
        checkCanBeScored(step.label, writer, name, targetLanguage);
        if (writesLowerCase(writer)) lowerCaseWriters.push(system);
      }
      const parents = own.flatMap(publishedParentsOf);
      if (parents.length > 0) published.set(system, [...new Set(parents)]);
    }
  }
  if (!isKind(step, "compare")) return step;

  const lowercased = new Set(step.options.lowercase ? [] : [...(step.options.lowercased ?? []), ...lowerCaseWriters]);
  const learnt = {
    ...(lowercased.size > 0 && { lowercased: [...lowercased] }),
    ...(published.size > 0 && { published: [...published].map(([system, parents]) => ({ system, parents })) }),
  };
  return { ...step, options: { ...step.options, ...learnt } };
}

function checkWrites(where: string, { options }: PlanStep<"pretrained">, language: string): void {
  const written = options.target ?? options.facts?.languages.target ?? language;
  if (!namesOneLanguage(written) || shortestCode(written) === shortestCode(language)) return;
  throw new UserError(
    `${where}: ${options.reference} translates into ${written}, but the references are in ${language}. If it writes ` +
      `several languages, choose one with tag(). If these are the same, give pretrained() target: "${language}".`,
  );
}
