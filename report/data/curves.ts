import { parquetFiles } from "../../datasets/database.ts";
import { bestOf, type Validation } from "../../model/early-stopping.ts";
import { isKind } from "../../plan/plan.ts";
import type { LoggedEvent } from "../../store/run-log.ts";
import { lineageOf } from "./lineage.ts";
import type { RunRecord } from "./steps.ts";
import { select, tablesOf } from "./tables.ts";

export interface Curve {
  step: string;
  parent?: string;
  ending: "converged" | "step limit" | "unfinished";
  validations: Validation[];
  /** The chosen checkpoint, or the best so far. */
  best: Validation;
}

const mostPoints = 200;

export async function gatherCurves({ store, plan, events, artifacts }: RunRecord): Promise<Curve[]> {
  const curves: Curve[] = [];
  for (const step of plan.steps) {
    if (!isKind(step, "train")) continue;
    const artifact = artifacts.get(step.name);
    const all = artifact
      ? await select<Validation>(tablesOf(store, artifact, "curve"), `FROM ${parquetFiles}`)
      : loggedValidations(events, step.name);
    const best = (artifact?.summary.best as Validation | undefined) ?? bestOf(all, step.options.stopOn);
    if (!best) continue;
    const stride = Math.ceil(all.length / mostPoints);
    curves.push({
      step: step.name,
      parent: lineageOf(plan, step).parent,
      ending: artifact ? (artifact.summary.converged ? "converged" : "step limit") : "unfinished",
      validations: all.filter(
        ({ update }, index) => index % stride === 0 || index === all.length - 1 || update === best.update,
      ),
      best,
    });
  }
  return curves;
}

function loggedValidations(events: LoggedEvent[], step: string): Validation[] {
  const validations: Validation[] = [];
  for (const event of events) {
    if (event.type !== "step-event" || event.step !== step || event.event !== "validation") continue;
    const validation = event.data as unknown as Validation;
    // A training that went back to a checkpoint does these updates again.
    while (validations.length > 0 && validations.at(-1)!.update >= validation.update) validations.pop();
    validations.push(validation);
  }
  return validations;
}
