// Removing parts of the store, and saying beforehand how much room that makes.
import { existsSync, lstatSync, renameSync, statfsSync } from "node:fs";
import { dirname, join } from "node:path";
import { namesIn, unlessMissing } from "./disk.ts";
import type { Store } from "./store.ts";
import { withTemporaryFolder } from "./temporary.ts";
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

/**
 * `choose` runs while no run can be submitted. What it names then vanishes whole, by a rename, so a crash leaves no
 * half artifact and slow deletions hold nobody up.
 */
export function removeFromStore<Item extends { path: string }>(
  store: Store,
  choose: () => Item[],
): Promise<(Item & { bytes: number })[]> {
  return withTemporaryFolder(store, async (bin) => {
    const binned = (index: number) => join(bin, String(index));
    const items = await withUpkeepLease(store, async () => {
      const chosen = choose();
      for (const [index, { path }] of chosen.entries()) unlessMissing(() => renameSync(path, binned(index)));
      return chosen;
    });
    const bytes = bytesFreedBy(items.map((_, index) => binned(index)));
    return items.map((item, index) => ({ ...item, bytes: bytes[index]! }));
  });
}

/** On the disk that has, or will have, this folder. */
export function freeBytes(folder: string): number {
  if (!existsSync(folder)) return freeBytes(dirname(folder));
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}
