import { type Lease, withLease } from "./leases.ts";
import type { Store } from "./store.ts";

/**
 * Held from a submission's first stored file until its run exists, and by whatever removes things, so that nothing
 * goes which a run is about to name.
 */
export function withUpkeepLease<Result>(store: Store, use: (lease: Lease) => Promise<Result>): Promise<Result> {
  return withLease(store, "upkeep", use);
}
