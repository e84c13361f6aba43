// Pins what a plan takes from outside itself, so that a run never depends on files that may change or move.
import { OpusUnreachable } from "../../datasets/opus/catalogue.ts";
import { HubUnreachable } from "../../model/published/hub.ts";
import { isUserError, UserError } from "../../plan/errors.ts";
import { dependenciesOf, isKind, type Plan, type PlanStep } from "../../plan/plan.ts";
import type { LanguageModelService } from "../../plan/steps/baselines.ts";
import { hasCode } from "../../store/disk.ts";
import { keepFile, keepMadeFile } from "../../store/files.ts";
import { findOrCreateRun, type Run } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import { withUpkeepLease } from "../../store/upkeep-lease.ts";
import { checkLoadedModels } from "./loaded-models.ts";
import { pinOpus } from "./opus-pins.ts";
import { pinPretrained } from "./pretrained-pins.ts";
import { filesOf, type StepFiles } from "./step-files.ts";

export interface PinnedPlan {
  plan: Plan;
  files: StepFiles;
  /** Why OPUS or the hub could not be asked, by the name of each step left unpinned. Such a plan can be shown, but not run. */
  unpinned: Map<string, string>;
  /** Files that might be corpora, but are not read. */
  notes: string[];
}

interface Services {
  opusApi: string;
  modelHub: string;
  languageModel?: LanguageModelService;
}

/** Fills in each step's files, OPUS versions, revision and language model. Writes nothing. */
export async function pinPlan(store: Store, plan: Plan, services: Services): Promise<PinnedPlan> {
  const { opusApi, modelHub, languageModel } = services;
  const pinned: PinnedPlan = { plan: { ...plan, steps: [] }, files: [], unpinned: new Map(), notes: [] };
  async function pin(step: PlanStep): Promise<PlanStep> {
    if (isKind(step, "opus")) return { ...step, options: await pinOpus(store, plan.experiment, step.options, opusApi) };
    if (isKind(step, "pretrained")) {
      const { options, files } = await pinPretrained(store, plan.experiment, step.options, modelHub);
      pinned.files.push(...(files ?? []));
      return files ? withFiles({ ...step, options }, files) : { ...step, options };
    }
    if (isKind(step, "prompt")) return { ...step, options: { ...step.options, ...languageModel } };
    const found = await filesOf(store, step, (remark) => pinned.notes.push(`${step.label}: ${remark}`));
    pinned.files.push(...(found ?? []));
    return found ? withFiles(step, found) : step;
  }
  for (const step of plan.steps) {
    const result = await pin(step).catch((error: Error) => {
      const message = `${step.label}: ${error.message}`;
      if (error instanceof OpusUnreachable || error instanceof HubUnreachable) {
        pinned.unpinned.set(step.name, message);
        return step;
      }
      throw isUserError(error) || hasCode(error, "EACCES", "ENOENT", "EISDIR") ? new UserError(message) : error;
    });
    pinned.plan.steps.push(checkLoadedModels(store, pinned.plan, result));
  }
  return pinned;
}

export async function submitPlan(store: Store, { plan, files, unpinned }: PinnedPlan): Promise<Run> {
  const [problem] = unpinned.values();
  if (problem) throw new UserError(problem);
  store.create();
  return withUpkeepLease(store, async () => {
    for (const file of files) await ("text" in file ? keepMadeFile(store, file) : keepFile(store, file));
    return findOrCreateRun(store, plan);
  });
}

/**
 * The plan with the user's files read afresh, for the steps that failed and those that feed them. Other branches stay
 * as they were, and so does a step whose files are no longer there.
 */
export async function pinMendedFiles(store: Store, plan: Plan, failed: string[]): Promise<PinnedPlan> {
  const suspects = new Set(failed);
  for (const step of plan.steps.toReversed()) {
    if (suspects.has(step.name)) for (const name of dependenciesOf(step)) suspects.add(name);
  }
  const pinned: PinnedPlan = { plan: { ...plan, steps: [] }, files: [], unpinned: new Map(), notes: [] };
  for (const step of plan.steps) {
    const isSuspect = suspects.has(step.name) && step.files !== undefined && !["load", "split"].includes(step.kind);
    const found = !isSuspect
      ? undefined
      : await filesOf(store, step, () => {}).catch((error: Error) => {
          pinned.notes.push(`${step.label} keeps the files that it had: ${error.message}`);
        });
    pinned.files.push(...(found ?? []));
    pinned.plan.steps.push(found ? withFiles(step, found) : step);
  }
  return pinned;
}

function withFiles(step: PlanStep, files: StepFiles): PlanStep {
  return { ...step, files: files.map(({ name, digest }) => ({ name, digest })) };
}
