import { parquetFiles } from "../../datasets/database.ts";
import { bestOf, type Validation } from "../../model/training/early-stopping.ts";
import type { DevScores } from "../../model/training/validation.ts";
import { isKind } from "../../plan/plan.ts";
import type { Artifact } from "../../store/artifacts.ts";
import type { LoggedEvent } from "../../store/run-log.ts";
import type { Store } from "../../store/store.ts";
import { identifyDevSet, lineageOf } from "./lineage.ts";
import type { RunRecord } from "./record.ts";
import { select, tablesOf } from "./tables.ts";

export interface Curve {
  step: string;
  parent?: string;
  /** Equal for trainings whose curves can share a chart. */
  devSet: string;
  /** It learnt to restore monolingual text, so its scores are not of translation. */
  denoising?: boolean;
  ending: "converged" | "step limit" | "unfinished";
  validations: (Validation & DevScores)[];
  /** The chosen checkpoint, or the best so far. */
  best: Validation & DevScores;
}

export type LoggedValidation = Validation & { time: string };

const mostPoints = 200;

export async function gatherCurves({ store, plan, events, artifacts }: RunRecord): Promise<Curve[]> {
  const curves: Curve[] = [];
  const logged = loggedValidations(events);
  for (const step of plan.steps) {
    if (!isKind(step, "train")) continue;
    const artifact = artifacts.get(step.name);
    const all = artifact ? await storedValidations(store, artifact) : (logged.get(step.name) ?? []);
    const best = (artifact?.summary.best as Validation | undefined) ?? bestOf(all, step.options.stopOn);
    if (!best) continue;
    const stride = Math.ceil(all.length / mostPoints);
    curves.push({
      step: step.name,
      parent: lineageOf(plan, step).parent,
      devSet: identifyDevSet(plan, step),
      denoising: step.options.noise && true,
      ending: artifact ? (artifact.summary.converged ? "converged" : "step limit") : "unfinished",
      validations: all.filter(
        ({ update }, index) => index % stride === 0 || index === all.length - 1 || update === best.update,
      ),
      best,
    });
  }
  return curves;
}

export const storedValidations = (store: Store, training: Artifact) =>
  select<Validation>(tablesOf(store, training, "curve"), `FROM ${parquetFiles}`);

/** By step. */
export function loggedValidations(events: LoggedEvent[]): Map<string, LoggedValidation[]> {
  const byStep = new Map<string, LoggedValidation[]>();
  for (const event of events) {
    if (event.type !== "step-event" || event.event !== "validation") continue;
    const validation = { ...(event.data as unknown as Validation), time: event.time };
    const validations = byStep.get(event.step) ?? [];
    // A training that went back to a checkpoint does these updates again.
    while (validations.length > 0 && validations.at(-1)!.update >= validation.update) validations.pop();
    validations.push(validation);
    byStep.set(event.step, validations);
  }
  return byStep;
}
