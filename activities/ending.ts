// Ending a training by hand. See store/endings.ts.
import { isKind } from "../plan/plan.ts";
import { findArtifact } from "../store/artifacts.ts";
import { checkpointFolders } from "../store/checkpoints.ts";
import { readEnding, removeEnding, writeEnding } from "../store/endings.ts";
import { withLease } from "../store/leases.ts";
import type { ResolvedStep } from "../store/resolve.ts";
import type { Store } from "../store/store.ts";

/** If an ending has been asked for, waits until the training has stopped, and fixes it at its last checkpoint. */
export async function settleEnding(store: Store, resolved: ResolvedStep, signal?: AbortSignal): Promise<void> {
  if (resolved.missing || !isKind(resolved.step, "train")) return;
  const { key, recipe } = resolved;
  const planned = resolved.step.options.maxSteps;
  const isPending = () => {
    const ending = readEnding(store, key);
    return ending !== undefined && ending.maxSteps === undefined;
  };
  if (!isPending()) return;
  const { listCheckpoints } = await import("../model/training/checkpoints.ts");

  async function settle(): Promise<void> {
    if (!isPending()) return;
    const last = listCheckpoints(checkpointFolders(store, recipe)).find(({ state }) => state.update <= planned);
    if (!last || last.state.update === planned || findArtifact(store, key)) removeEnding(store, key);
    else writeEnding(store, key, { maxSteps: last.state.update });
  }
  await withLease(store, key, settle, signal);
}
