// Which children a run has in MLflow: one for each training, and one for each compared system that is not one training.
import type { TermKind } from "../../evaluation/terms/summary.ts";
import { isKind, type Plan, type PlanStep } from "../../plan/plan.ts";
import { digestOf } from "../../store/digest.ts";
import { modelsOf, tagOf, translatorsOf } from "../data/lineage.ts";

export interface Subject {
  /** The same whenever the run is sent. */
  id: string;
  name: string;
  training?: PlanStep<"train">;
  /** Of any other system: the steps that translate for it. */
  translators: PlanStep[];
  entries: { comparison: PlanStep<"compare" | TermKind>; system: string }[];
}

export function subjectsOf(plan: Plan): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const step of plan.steps) {
    if (isKind(step, "train")) {
      subjects.set(step.label, { id: step.label, name: step.name, training: step, translators: [], entries: [] });
    }
    if (!isKind(step, "compare") && !isKind(step, "contrast") && !isKind(step, "terminology")) continue;
    for (const system of step.options.systems) {
      const translators = translatorsOf(plan, step, system);
      const [model, ...others] = translators.flatMap((translator) => modelsOf(plan, translator));
      const makers = translators.map(({ kind, inputs }) => [kind, { ...inputs, corpus: undefined }]);
      const id =
        model?.kind === "train" && others.length === 0 && tagOf(translators[0]!) === undefined
          ? model.label
          : `system ${digestOf([system, makers]).slice(0, 12)}`;
      if (!subjects.has(id)) subjects.set(id, { id, name: system, translators, entries: [] });
      subjects.get(id)!.entries.push({ comparison: step, system });
    }
  }
  return withSystemNames([...subjects.values()]);
}

/** A training goes by the name that the comparisons give it, unless that could also mean another. */
function withSystemNames(subjects: Subject[]): Subject[] {
  const namesOf = ({ name, entries }: Subject) => new Set([name, ...entries.map(({ system }) => system)]);
  const uses = new Map<string, number>();
  for (const name of subjects.flatMap((subject) => [...namesOf(subject)])) uses.set(name, (uses.get(name) ?? 0) + 1);
  return subjects.map((subject) => {
    const [first] = subject.entries;
    if (!first) return subject;
    if (uses.get(first.system) === 1) return { ...subject, name: first.system };
    return subject.training ? subject : { ...subject, name: `${first.system} (${first.comparison.label})` };
  });
}
