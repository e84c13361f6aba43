// A lease is a folder of numbered files, and the highest number holds it. Creating the next number succeeds for only
// one process, so even a takeover has one winner. The file's time says when it was last renewed.
import { randomUUID } from "node:crypto";
import { linkSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode, namesIn, readUnflushedJson, unlessMissing } from "./disk.ts";
import { type ProcessId, stateOf, thisProcess } from "./processes.ts";
import { drawingOnReserve } from "./room.ts";
import type { Store } from "./store.ts";

export interface Lease {
  /** Aborted if another process has taken the lease over, or the store is gone. */
  lost: AbortSignal;
  /** Looks now, where `lost` may be seconds behind. */
  isHeld(): boolean;
  release(): void;
}

export const leaseExpiryMs = 30_000;
const renewalsPerExpiry = 10;
const releasedTime = 0;

function numbersIn(folder: string): number[] {
  return namesIn(folder)
    .map(Number)
    .filter(Number.isInteger)
    .sort((a, b) => b - a);
}

function inspect(folder: string, expiryMs = leaseExpiryMs): { number: number; holder?: ProcessId; expired?: boolean } {
  const [number = 0] = numbersIn(folder);
  const path = join(folder, String(number));
  const holder = readUnflushedJson<ProcessId>(path);
  const renewed = unlessMissing(() => statSync(path).mtimeMs) ?? releasedTime;
  if (!holder || renewed === releasedTime) return { number };
  const state = stateOf(holder);
  const expired = Date.now() - renewed > expiryMs;
  return state === "dead" || (state === "elsewhere" && expired) ? { number } : { number, holder, expired };
}

/** The process that holds a lease. One that is alive here counts even if it is late to renew, as after a sleep. */
export function holderOf(store: Store, name: string): ProcessId | undefined {
  return inspect(store.path("leases", name)).holder;
}

export function tryLease(store: Store, name: string, expiryMs = leaseExpiryMs): Lease | undefined {
  const folder = store.path("leases", name);
  const current = inspect(folder, expiryMs);
  if (current.holder && !current.expired) return undefined;

  const number = current.number + 1;
  const path = join(folder, String(number));
  const draft = join(folder, `.${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  try {
    // Stopping a worker takes a lease, and must work on a full disk.
    drawingOnReserve(store, () => writeFileSync(draft, JSON.stringify(thisProcess())));
    linkSync(draft, path);
  } catch (error) {
    if (hasCode(error, "EEXIST")) return undefined;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  const [highest, ...older] = numbersIn(folder);
  if (highest !== number) return undefined;
  for (const stale of older) rmSync(join(folder, String(stale)), { force: true });

  const lost = new AbortController();
  const stamp = (time: Date | number) => unlessMissing(() => utimesSync(path, time, time));
  const isHeld = () => numbersIn(folder)[0] === number;
  const timer = setInterval(() => {
    if (isHeld()) stamp(new Date());
    else lost.abort(new Error("Its lease was taken over."));
  }, expiryMs / renewalsPerExpiry).unref();
  return {
    lost: lost.signal,
    isHeld,
    release() {
      clearInterval(timer);
      stamp(releasedTime);
    },
  };
}

export async function withLease<Result>(
  store: Store,
  name: string,
  use: (lease: Lease) => Promise<Result>,
  signal?: AbortSignal,
  expiryMs?: number,
): Promise<Result> {
  let lease = tryLease(store, name, expiryMs);
  while (!lease) {
    await sleep(200, undefined, { signal });
    lease = tryLease(store, name, expiryMs);
  }
  try {
    return await use(lease);
  } finally {
    lease.release();
  }
}
