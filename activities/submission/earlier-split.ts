// Finds the split that `keep: "RUN/STEP"` refers to.
import { join } from "node:path";
import { outputFolder } from "../../store/artifacts.ts";
import type { FoundFile } from "../../store/files.ts";
import { findStep, finishedArtifact } from "../../store/finished-step.ts";
import { findRun } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";

/** Its dev and test parts, named "dev/…" and "test/…". All other rows go to train, so that part is not needed. */
export function earlierSplitFiles(store: Store, reference: string): FoundFile[] {
  const [runName, stepName] = reference.split("/") as [string, string];
  const run = findRun(store, runName);
  const step = findStep(run, stepName, "split", ({ kind }) => kind === "split");
  const artifact = finishedArtifact(store, run.id, step.name);
  return ["dev", "test"].flatMap((side) =>
    Object.entries(artifact.outputs[side]!.files).map(([name, digest]) => ({
      name: `${side}/${name}`,
      digest,
      path: join(outputFolder(store, artifact.key, side), name),
    })),
  );
}
