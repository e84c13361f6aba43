import { mkdirSync } from "node:fs";
import { digestOf } from "./digest.ts";
import { withLease } from "./leases.ts";
import type { Store } from "./store.ts";

export type DownloadUse<Result> = (folder: string, signal: AbortSignal) => Promise<Result>;

export const downloadFolder = (store: Store, url: string) => store.path("downloads", digestOf(url));

/** Lends the folder for one address to one process at a time. It outlives the step, so no other need fetch again. */
export function withDownloadFolder<Result>(
  store: Store,
  url: string,
  signal: AbortSignal,
  use: DownloadUse<Result>,
): Promise<Result> {
  const folder = downloadFolder(store, url);
  mkdirSync(folder, { recursive: true });
  return withLease(store, digestOf(url), ({ lost }) => use(folder, AbortSignal.any([signal, lost])), signal);
}
