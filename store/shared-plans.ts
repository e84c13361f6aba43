// Each attempt at a step or shard needs its run's plan, so parsing it each time would cost the square of its size.
import { statSync } from "node:fs";
import type { Plan } from "../plan/plan.ts";
import { readPlan } from "./runs.ts";
import type { Store } from "./store.ts";

const mostKept = 8;
const kept = new Map<string, Plan>();

/** As `readPlan`, but all callers get one object, which they must not change. */
export function sharedPlan(store: Store, run: string): Plan {
  const path = store.path("runs", run, "plan.json");
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  // A run that was deleted by hand leaves its id to another.
  const file = [path, stats?.ino, stats?.size, stats?.mtimeNs].join();
  if (!kept.has(file)) {
    if (kept.size >= mostKept) kept.delete(kept.keys().next().value!);
    kept.set(file, readPlan(store, run));
  }
  return kept.get(file)!;
}
