// Removing parts of the store, and saying beforehand how much room that makes.
import { lstatSync, renameSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { UserError } from "../plan/errors.ts";
import { namesIn, unlessMissing } from "./disk.ts";
import type { Lease } from "./leases.ts";
import { isDiskFullError } from "./room.ts";
import type { Store } from "./store.ts";
import { withUpkeepLease } from "./upkeep-lease.ts";

/** The bytes that removing each path frees, once those before it have gone: a file stays while it has any link. */
export function bytesFreedBy(paths: string[]): number[] {
  const linksGone = new Map<string, bigint>();
  function freedBy(path: string): number {
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) return 0;
    const bytes = Number(stats.blocks) * 512;
    if (stats.isDirectory()) return namesIn(path).reduce((sum, name) => sum + freedBy(join(path, name)), bytes);
    const file = `${stats.dev}:${stats.ino}`;
    linksGone.set(file, (linksGone.get(file) ?? 0n) + 1n);
    return linksGone.get(file) === stats.nlink ? bytes : 0;
  }
  return paths.map(freedBy);
}

/** Ends the name of whatever is being removed. If a crash leaves it there, it is garbage. */
export const removalMark = ".removing";

/**
 * `choose` runs while no run can be submitted. What it names then vanishes whole, by a rename, so a crash leaves no
 * half artifact and slow deletions hold nobody up.
 */
export async function removeFromStore<Item extends { path: string }>(store: Store, choose: () => Item[]) {
  const marked = (path: string) => `${path}.${process.pid}${removalMark}`;
  let items: Item[] | undefined;
  const deleted = new Map<Item, number>();
  async function setAside(lease?: Lease): Promise<void> {
    items = choose();
    // Choosing blocks the lease's renewal, so after a slow choice a new run may need what was chosen.
    if (lease && !lease.isHeld()) throw new UserError("The store was used meanwhile, so nothing was freed. Try again.");
    for (const item of items) {
      try {
        unlessMissing(() => renameSync(item.path, marked(item.path)));
      } catch (error) {
        // Even a longer name can need room.
        if (!isDiskFullError(error)) throw error;
        deleted.set(item, bytesFreedBy([item.path])[0]!);
        rmSync(item.path, { recursive: true, force: true });
      }
    }
  }
  // With no room for a lease, there is none for a submission either.
  await withUpkeepLease(store, setAside).catch((error) =>
    !items && isDiskFullError(error) ? setAside() : Promise.reject(error),
  );
  const paths = items!.map(({ path }) => marked(path));
  const bytes = bytesFreedBy(paths);
  for (const path of paths) await rm(path, { recursive: true, force: true });
  return items!.map((item, index) => ({ ...item, bytes: deleted.get(item) ?? bytes[index]! }));
}
