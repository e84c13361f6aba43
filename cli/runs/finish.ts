import { settleEnding } from "../../activities/ending.ts";
import { UserError } from "../../plan/errors.ts";
import { removeEnding, writeEnding } from "../../store/endings.ts";
import { findStep } from "../../store/finished-step.ts";
import { stepResolver } from "../../store/resolve.ts";
import { currentState } from "../../store/run-state.ts";
import { findRun, readPlan } from "../../store/runs.ts";
import { Store } from "../../store/store.ts";
import { type OutputOptions, printResult } from "../output.ts";

export async function finishCommand(reference: string, options: OutputOptions & { undo?: boolean }): Promise<void> {
  const store = new Store();
  const parts = reference.split("/");
  const run = findRun(store, parts.length > 1 ? parts.shift() : undefined);
  const { name } = findStep(run, parts.join("/"), "training", ({ kind }) => kind === "train");
  const subject = `${run.id}/${name}`;
  const resolve = () => stepResolver(store, readPlan(store, run.id))(name);
  const isRunning = currentState(store, run).status === "running";
  const before = resolve();
  if (before.missing) throw new UserError(`${subject} has not started, so it has no checkpoint to end at.`);

  if (options.undo) {
    if (!before.endedByHand) throw new UserError(`${subject} was not ended by hand.`);
    if (isRunning) throw new UserError(`${run.id} is using that ending. First run: kunar pause ${run.id}`);
    removeEnding(store, before.endedByHand.plannedKey);
    const result = { run: run.id, step: name, update: null };
    return printResult(options, result, () => `${subject} will train on. Go on with: kunar resume ${run.id}`);
  }

  if (!before.endedByHand && !before.artifact) {
    writeEnding(store, before.key, {});
    await settleEnding(store, before);
  }
  const after = resolve();
  const update = after.missing ? undefined : after.endedByHand?.update;
  if (update === undefined) {
    throw new UserError(
      after.artifact ? `${subject} has already finished.` : `${subject} has no checkpoint to end at.`,
    );
  }
  const next = isRunning ? "The run goes on with its best checkpoint." : `Go on with: kunar resume ${run.id}`;
  printResult(options, { run: run.id, step: name, update }, () => `${subject} ends at update ${update}. ${next}`);
}
