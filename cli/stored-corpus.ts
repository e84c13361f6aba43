// The rows that a finished step made, named as RUN/STEP or RUN/STEP/OUTPUT.
import { droppedColumns, listParts, type Row, rowColumns } from "../datasets/corpus.ts";
import type { WrittenLanguages } from "../datasets/formats/writers.ts";
import { readTable } from "../datasets/parquet.ts";
import { UserError } from "../plan/errors.ts";
import { stepKinds } from "../plan/kinds.ts";
import { dependenciesOf, type Plan, rowInputsOf } from "../plan/plan.ts";
import { outputFolder } from "../store/artifacts.ts";
import { findStep, finishedArtifact } from "../store/finished-step.ts";
import { findRun, readPlan, type StepOutline } from "../store/runs.ts";
import { Store } from "../store/store.ts";
import type { OpenCorpus } from "./read.ts";

const outputsWithRows = ({ kind }: StepOutline) =>
  stepKinds[kind].outputs.filter((output) =>
    ["corpus", "dictionary", "train", "dev", "test", "variety", "standard", "dropped"].includes(output),
  );

/** Those of the source that the step's rows came from. */
function languagesOf(plan: Plan, name: string): WrittenLanguages {
  const step = plan.steps.find((step) => step.name === name)!;
  if (typeof (step.options as { source?: unknown }).source === "string") return step.options as WrittenLanguages;
  const parent = (rowInputsOf(step)[0] ?? step.inputs.dictionary?.[0])?.step ?? dependenciesOf(step)[0];
  return parent ? languagesOf(plan, parent) : (step.options as WrittenLanguages);
}

export function openStoredCorpus(reference: string): OpenCorpus {
  const [runName, stepName, ...rest] = reference.split("/") as [string, string, ...string[]];
  const store = new Store();
  const run = findRun(store, runName);
  const step = findStep(run, stepName, "corpus", (step) => outputsWithRows(step).length > 0);
  const output = rest.join("/") || (outputsWithRows(step).includes("dictionary") ? "dictionary" : "corpus");
  if (!outputsWithRows(step).includes(output)) {
    const choices = outputsWithRows(step).map((name) => `${runName}/${stepName}/${name}`);
    throw new UserError(`choose one of this step's outputs: ${choices.join(", ")}.`);
  }
  const { key } = finishedArtifact(store, run.id, step.name);
  const paths = listParts(outputFolder(store, key, output));
  const batches = readTable<Row>(paths, output === "dropped" ? droppedColumns : rowColumns);
  return { batches, languages: languagesOf(readPlan(store, run.id), step.name), paths };
}
