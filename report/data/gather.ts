// Everything that a report shows, as plain JSON. Nothing here draws, and nothing that draws reads the store.
import { type Artifact, findArtifact } from "../../store/artifacts.ts";
import { readLog } from "../../store/run-log.ts";
import { type RunState, stateFrom } from "../../store/run-state.ts";
import { type Run, readPlan } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { kunarPackage } from "../../toolchain/package-root.ts";
import { type Curve, gatherCurves } from "./curves.ts";
import { type Funnel, gatherFunnels } from "./funnels.ts";
import { describeSettings } from "./redact.ts";
import { gatherResults, type Result } from "./results.ts";
import { gatherSteps, type RunRecord, type StepData } from "./steps.ts";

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
  curves: Curve[];
  funnels: Funnel[];
  steps: StepData[];
}

export async function gatherRun(store: Store, run: Run): Promise<RunData> {
  const events = readLog(store, run.id);
  const { status, steps } = stateFrom(store, run, events);
  const artifacts = new Map<string, Artifact>();
  for (const { name, key } of steps) {
    const artifact = key && findArtifact(store, key);
    if (artifact) artifacts.set(name, artifact);
  }
  const states = new Map(steps.map((step) => [step.name, step]));
  const record: RunRecord = { store, id: run.id, plan: readPlan(store, run.id), events, states, artifacts };
  return {
    run: run.id,
    experiment: run.experiment,
    parameters: describeSettings(store, run.parameters),
    status,
    updated: events.at(-1)?.time ?? run.submitted,
    kunarVersion: kunarPackage().version,
    results: await gatherResults(record),
    curves: await gatherCurves(record),
    funnels: await gatherFunnels(record),
    steps: gatherSteps(record),
  };
}
