import type { StepKind, StepOptions } from "./kinds.ts";

export interface OutputRef {
  step: string;
  output: string;
}

/** A user's file as copied into the store at submission. `name` is never an absolute path. */
export interface StoredFile {
  name: string;
  digest: string;
}

export interface PlanStep<Kind extends StepKind = StepKind> {
  /** Unique in the plan: a training's own name ("child"), otherwise kind and subject ("filter-hindi"). */
  name: string;
  /** What people read: "train child", "filter hindi". */
  label: string;
  kind: Kind;
  options: StepOptions[Kind];
  /** The outputs that it consumes, by role. */
  inputs: Record<string, OutputRef[]>;
  /** Filled in at submission, for the kinds that take files from outside the plan. */
  files?: StoredFile[];
}

export type ParameterValue = string | number | boolean;

/** Plain JSON. A step comes after every step that it consumes. */
export interface Plan {
  experiment: string;
  parameters: Record<string, ParameterValue>;
  steps: PlanStep[];
}

export function isKind<Kind extends StepKind>(step: PlanStep, kind: Kind): step is PlanStep<Kind> {
  return step.kind === kind;
}

export function dependenciesOf(step: PlanStep): string[] {
  return [...new Set(Object.values(step.inputs).flatMap((refs) => refs.map((ref) => ref.step)))];
}

/** The inputs whose text a step hands on in its rows. */
export const rowInputsOf = ({ inputs }: PlanStep): OutputRef[] =>
  inputs.corpus ?? inputs.corpora ?? inputs.documents ?? [];
