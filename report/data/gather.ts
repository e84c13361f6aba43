// Everything that a report shows, as plain JSON. Nothing here draws, and nothing that draws reads the store.
import type { RunState } from "../../store/run-state.ts";
import { kunarPackage } from "../../toolchain/package-root.ts";
import { type Curve, gatherCurves } from "./curves.ts";
import { type Funnel, gatherFunnels } from "./funnels.ts";
import type { RunRecord } from "./record.ts";
import { describeSettings } from "./redact.ts";
import { gatherResults, type Result } from "./results.ts";
import { gatherSteps, type StepData } from "./steps.ts";
import { gatherTerms, type TermResult } from "./terms.ts";

export interface RunData {
  run: string;
  experiment: string;
  parameters: Record<string, string>;
  status: RunState["status"];
  /** The time of the log's last line. */
  updated: string;
  /** Of the Kunar that gathered this. */
  kunarVersion: string;
  results: Result[];
  terms: TermResult[];
  curves: Curve[];
  funnels: Funnel[];
  steps: StepData[];
}

export async function gatherRun(record: RunRecord): Promise<RunData> {
  const { store, run, status, events } = record;
  return {
    run: run.id,
    experiment: run.experiment,
    parameters: describeSettings(store, run.parameters),
    status,
    updated: events.at(-1)?.time ?? run.submitted,
    kunarVersion: kunarPackage().version,
    results: await gatherResults(record),
    terms: await gatherTerms(record),
    curves: await gatherCurves(record),
    funnels: await gatherFunnels(record),
    steps: gatherSteps(record),
  };
}
