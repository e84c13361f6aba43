import type { Plan } from "../../plan/plan.ts";
import { type Artifact, findArtifact } from "../../store/artifacts.ts";
import { type LoggedEvent, readLog } from "../../store/run-log.ts";
import { type RunState, type StepState, stateFrom } from "../../store/run-state.ts";
import { type Run, readPlan } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

/** What the store knows of one run. */
export interface RunRecord {
  store: Store;
  run: Run;
  plan: Plan;
  events: LoggedEvent[];
  status: RunState["status"];
  states: Map<string, StepState>;
  /** Of the finished steps, by name. */
  artifacts: Map<string, Artifact>;
}

export function readRecord(store: Store, run: Run): RunRecord {
  const events = readLog(store, run.id);
  const { status, steps } = stateFrom(store, run, events);
  const artifacts = new Map<string, Artifact>();
  for (const { name, key } of steps) {
    const artifact = key && findArtifact(store, key);
    if (artifact) artifacts.set(name, artifact);
  }
  const states = new Map(steps.map((step) => [step.name, step]));
  return { store, run, plan: readPlan(store, run.id), events, status, states, artifacts };
}
