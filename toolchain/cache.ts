import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export type Report = (line: string) => void;

export function cacheFolder(): string {
  const { KUNAR_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(KUNAR_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "kunar"));
}

export class NotInstalled extends Error {}

const onlyLooking = new AsyncLocalStorage<true>();

/** Within `use`, whatever would be installed throws `NotInstalled` instead. */
export function withoutInstalling<Result>(use: () => Promise<Result>): Promise<Result> {
  return onlyLooking.run(true, use);
}

/**
 * Returns a folder of the cache, filling it first if nobody has. Conda packages cannot be moved, so the folder is
 * filled in place, and a marker written last tells a whole one from an interrupted one.
 */
export async function installOnce(name: string, install: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(cacheFolder(), name);
  const marker = join(folder, ".installed");
  if (existsSync(marker)) return folder;
  if (onlyLooking.getStore()) throw new NotInstalled(`${name} is not installed yet`);

  await mkdir(cacheFolder(), { recursive: true });
  const { default: lockfile } = await import("proper-lockfile");
  const release = await lockfile.lock(folder, {
    realpath: false,
    stale: 20_000,
    retries: { retries: 7200, factor: 1, minTimeout: 1000 },
  });
  try {
    if (existsSync(marker)) return folder;
    await rm(folder, { recursive: true, force: true });
    await install(folder);
    await writeFile(marker, "");
    return folder;
  } finally {
    await release();
  }
}
