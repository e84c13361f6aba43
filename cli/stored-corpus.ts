// The rows that a finished step made, named as RUN/STEP or RUN/STEP/OUTPUT.
import { droppedColumns, listParts, type Row, rowColumns } from "../datasets/corpus.ts";
import type { WrittenLanguages } from "../datasets/formats/writers.ts";
import { readTable } from "../datasets/parquet.ts";
import { UserError } from "../plan/errors.ts";
import { stepKinds } from "../plan/kinds.ts";
import { suggest } from "../plan/options.ts";
import { dependenciesOf, type Plan, type PlanStep } from "../plan/plan.ts";
import { outputFolder } from "../store/artifacts.ts";
import { finishedKeys } from "../store/run-state.ts";
import { findRun, readPlan } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import type { OpenCorpus } from "./read.ts";

const outputsWithRows = ({ kind }: PlanStep) =>
  stepKinds[kind].outputs.filter((output) => ["corpus", "train", "dev", "test", "dropped"].includes(output));

/** Those of the source that the step's rows came from. */
function languagesOf(plan: Plan, step: PlanStep): WrittenLanguages {
  const parent = (step.inputs.corpus ?? step.inputs.corpora)?.[0]?.step ?? dependenciesOf(step)[0];
  return parent
    ? languagesOf(plan, plan.steps.find(({ name }) => name === parent)!)
    : (step.options as WrittenLanguages);
}

export function openStoredCorpus(reference: string): OpenCorpus {
  const [runName, stepName, ...rest] = reference.split("/") as [string, string, ...string[]];
  const store = new Store();
  const run = findRun(store, runName).id;
  const plan = readPlan(store, run);
  const steps = plan.steps.filter((step) => outputsWithRows(step).length > 0);
  const step = steps.find(({ name }) => name === stepName);
  if (!step)
    throw new UserError(
      `${run} has no corpus "${stepName}". ${suggest(
        stepName,
        steps.map(({ name }) => name),
      )}`,
    );
  const output = rest.join("/") || "corpus";
  if (!outputsWithRows(step).includes(output)) {
    const choices = outputsWithRows(step).map((name) => `${runName}/${stepName}/${name}`);
    throw new UserError(`choose one of this step's outputs: ${choices.join(", ")}.`);
  }
  const key = finishedKeys(store, run).get(stepName);
  if (!key) throw new UserError(`${run}/${stepName} has not finished. Finish it with: kunar resume ${run}`);
  const paths = listParts(outputFolder(store, key, output));
  const batches = readTable<Row>(paths, output === "dropped" ? droppedColumns : rowColumns);
  return { batches, languages: languagesOf(plan, step), paths };
}
