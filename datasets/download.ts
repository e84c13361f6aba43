// A download grows as `partial`, beside a note of which file it is the start of. Only a whole one is renamed.
import { existsSync, statSync } from "node:fs";
import { open, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { flush, readUnflushedJson, replaceFile } from "../store/disk.ts";
import { connectionFailure, PassingFailure, type Patience, refusalOf, withRetries } from "./http.ts";

interface Identity {
  /** A strong ETag, or else Last-Modified. Without either, a download cannot be resumed safely. */
  validator?: string;
  bytes?: number;
}

interface Downloading {
  signal?: AbortSignal;
  patience?: Patience;
  headers?: Record<string, string>;
  onRetry?(message: string): void;
}

/** About four minutes without a new byte. */
const usualPatience: Patience = { attempts: 10, firstWaitMs: 500, longestWaitMs: 3_600_000 };

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export const wholeFileIn = (folder: string) => join(folder, "whole");

/** Returns the path of the whole file, which is fetched only if `folder` lacks it. */
export async function download(url: string, folder: string, settings: Downloading = {}): Promise<string> {
  const [whole, partial] = [wholeFileIn(folder), join(folder, "partial")];
  if (existsSync(whole)) return whole;
  await withRetries({ patience: usualPatience, ...settings, progress: () => sizeOf(partial) }, () =>
    fetchRest(url, partial, settings),
  );
  await flush(partial);
  await rename(partial, whole);
  return whole;
}

function identityOf({ status, headers }: Response): Identity {
  const tag = headers.get("etag");
  const length = status === 206 ? headers.get("content-range")?.split("/")[1] : headers.get("content-length");
  return {
    validator: (tag?.startsWith("W/") ? null : tag) ?? headers.get("last-modified") ?? undefined,
    bytes: length && /^\d+$/.test(length) ? Number(length) : undefined,
  };
}

function continues(response: Response, start: number, earlier?: Identity): boolean {
  const { validator, bytes } = identityOf(response);
  const startsThere = response.headers.get("content-range")?.startsWith(`bytes ${start}-`) ?? false;
  return startsThere && validator === earlier?.validator && bytes === (earlier?.bytes ?? bytes);
}

async function fetchRest(url: string, partial: string, { signal, headers: given }: Downloading): Promise<void> {
  const note = `${partial}.json`;
  const earlier = readUnflushedJson<Identity>(note);
  const start = earlier?.validator ? sizeOf(partial) : 0;
  const range: Record<string, string> = start > 0 ? { range: `bytes=${start}-`, "if-range": earlier!.validator! } : {};
  const headers = { ...given, "accept-encoding": "identity", ...range };
  const response = await fetch(url, { headers, signal }).catch(connectionFailure);

  // Not every server heeds If-Range.
  if (response.status === 416 || (response.status === 206 && !continues(response, start, earlier))) {
    await response.body?.cancel().catch(() => {});
    await rm(partial, { force: true });
    throw new PassingFailure("the file changed on the server");
  }
  if (!response.ok) throw await refusalOf(response);
  const identity = identityOf(response);
  if (response.status !== 206) {
    // In this order, so that a crash never leaves one file's bytes under another's note.
    await rm(partial, { force: true });
    replaceFile(note, JSON.stringify(identity));
  }

  await append(response, partial);
  if (sizeOf(partial) !== (identity.bytes ?? sizeOf(partial))) throw new PassingFailure("the file came incomplete");
}

/** Only a failure to read passes: a full disk does not. */
async function append({ body }: Response, path: string): Promise<void> {
  const reader = body?.getReader();
  const next = async () => (await reader?.read().catch(connectionFailure))?.value;
  const file = await open(path, "a");
  try {
    for (let chunk = await next(); chunk; chunk = await next()) await file.appendFile(chunk);
  } finally {
    await file.close();
    await reader?.cancel().catch(() => {});
  }
}
