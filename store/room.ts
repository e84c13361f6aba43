// A full disk: telling it from other failures, keeping enough room to say so, and waiting for more.
import { existsSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "./disk.ts";
import type { Store } from "./store.ts";

const megabyte = 2 ** 20;
const reservePath = (store: Store) => join(store.home, "reserve");

/** Native libraries give the system's words, but no code. */
export function isDiskFullError(error: unknown): boolean {
  const message = error instanceof Error ? error.message : "";
  return hasCode(error, "ENOSPC", "EDQUOT") || /no space left on device|disk quota exceeded/i.test(message);
}

/** For writes that are not worth failing over. */
export function unlessDiskIsFull(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isDiskFullError(error)) throw error;
  }
}

/** On the disk that has, or will have, this folder. */
export function freeBytes(folder: string): number {
  if (!existsSync(folder)) return freeBytes(dirname(folder));
  const { bavail, bsize, blocks } = statfsSync(folder);
  // Some file systems do not count.
  return blocks === 0 ? Infinity : bavail * bsize;
}

export const isFull = (folder: string) => freeBytes(folder) < megabyte;

export function keepReserve(store: Store): void {
  if (existsSync(reservePath(store)) || isFull(store.home)) return;
  unlessDiskIsFull(() => writeFileSync(reservePath(store), Buffer.alloc(megabyte / 4)));
}

/** For the few bytes that must be written even on a full disk. */
export function drawingOnReserve(store: Store, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isDiskFullError(error)) throw error;
    rmSync(reservePath(store), { force: true });
    write();
  }
}

/** Returns once room has been made, or after a while that grows with the failures, since a quota cannot be seen. */
export async function waitForRoom(store: Store, failures: number, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + 1000 * Math.min(600, 2 ** failures);
  const before = freeBytes(store.home);
  const isTime = () => performance.now() > deadline && !isFull(store.home);
  while (!signal.aborted && freeBytes(store.home) < before + 4 * megabyte && !isTime()) await sleep(200);
}
