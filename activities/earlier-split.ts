// Finds the split that `keep: "RUN/STEP"` refers to.
import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import { suggest } from "../plan/options.ts";
import { findArtifact, outputFolder } from "../store/artifacts.ts";
import type { FoundFile } from "../store/files.ts";
import { finishedKeys } from "../store/run-state.ts";
import { findRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";

/** Its dev and test parts, named "dev/…" and "test/…". All other rows go to train, so that part is not needed. */
export function earlierSplitFiles(store: Store, reference: string): FoundFile[] {
  const [runName, step, ...rest] = reference.split("/");
  if (!runName || !step || rest.length > 0) throw new UserError(`keep: "${reference}" is not of the form RUN/STEP.`);
  const { id: run, steps } = findRun(store, runName);
  const splits = steps.filter(({ kind }) => kind === "split").map(({ name }) => name);
  if (!splits.includes(step)) throw new UserError(`${run} has no split "${step}". ${suggest(step, splits)}`);
  const key = finishedKeys(store, run).get(step);
  const artifact = key === undefined ? undefined : findArtifact(store, key);
  if (!artifact) throw new UserError(`${run}/${step} has not finished. Finish it with: kunar resume ${run}`);
  return ["dev", "test"].flatMap((side) =>
    Object.entries(artifact.outputs[side]!.files).map(([name, digest]) => ({
      name: `${side}/${name}`,
      digest,
      path: join(outputFolder(store, artifact.key, side), name),
    })),
  );
}
