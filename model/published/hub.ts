// Asks a Hugging Face hub what a model's revision holds, and fetches its files.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { z } from "zod";
import { download } from "../../datasets/download.ts";
import { askFor, isPlainAddress, Refusal } from "../../datasets/http.ts";
import { isUserError, UserError } from "../../plan/errors.ts";
import type { HubFile } from "../../plan/steps/pretrained.ts";

export class HubUnreachable extends UserError {}

/** A model at a branch, a tag or a commit. */
export interface HubModel {
  hub: string;
  name: string;
  revision: string;
}

export function hubAddress(configured: string): string {
  const address = process.env.HF_ENDPOINT || configured;
  if (isPlainAddress(address)) return address.replace(/\/+$/, "");
  throw new UserError(
    'HF_ENDPOINT, or else "modelHub", must be an http or https address without "@" or "?". A token belongs in HF_TOKEN.',
  );
}

/** Read where it is used, so that it is in no plan. `fetch` drops the header on a redirect to another origin. */
function authorization(): Record<string, string> {
  const token = process.env.HF_TOKEN?.trim();
  if (!token) return {};
  // The error of `fetch` would quote it.
  if (/[^!-~]/.test(token)) throw new UserError("HF_TOKEN holds a space or a character that no token has.");
  return { authorization: `Bearer ${token}` };
}

const hexadecimal = (length: number) => z.string().regex(new RegExp(`^[0-9a-f]{${length}}$`));

const revisionSchema = z.object({
  sha: hexadecimal(40),
  siblings: z.array(
    z.object({
      rfilename: z.string(),
      size: z.number().optional(),
      blobId: hexadecimal(40).optional(),
      lfs: z.object({ sha256: hexadecimal(64) }).nullish(),
    }),
  ),
});

const urlOf = ({ hub, name, revision }: HubModel, file: string) => `${hub}/${name}/resolve/${revision}/${file}`;

async function ask<Answer>({ hub, name, revision }: HubModel, url: string, parse: (text: string) => Answer) {
  const headers = authorization();
  try {
    return parse(await askFor(url, headers));
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof Refusal) {
      throw new UserError(
        `there is no folder ${name}, and ${hub} gives no such model at the revision ${revision} (${message}). ` +
          "Check the name and the revision. A private model needs a valid HF_TOKEN.",
      );
    }
    throw new HubUnreachable(
      `${hub} could not be asked for ${name}: ${isUserError(error) ? message : "the answer is not a list of files"}. ` +
        "Check the connection, set HF_ENDPOINT to a mirror, or name a folder with the model's files.",
    );
  }
}

/** The commit that a revision stands for today, and its files. */
export async function listFiles(model: HubModel): Promise<{ commit: string; files: HubFile[] }> {
  const url = `${model.hub}/api/models/${model.name}/revision/${encodeURIComponent(model.revision)}?blobs=true`;
  const { sha, siblings } = await ask(model, url, (text) => revisionSchema.parse(JSON.parse(text)));
  const files = siblings.map((it) => ({ name: it.rfilename, bytes: it.size, checksum: it.lfs?.sha256 ?? it.blobId }));
  return { commit: sha, files };
}

export const fetchText = (model: HubModel, file: string) => ask(model, urlOf(model, file), (text) => text);

interface Fetching {
  signal: AbortSignal;
  onRetry(message: string): void;
  /** The command that tries again. */
  command: string;
}

/** Returns the path of the checked file, which is fetched only if `folder` lacks it. */
export async function fetchFile(model: HubModel, file: HubFile, folder: string, { command, ...settings }: Fetching) {
  const url = urlOf(model, file.name);
  try {
    const path = await download(url, folder, { ...settings, headers: authorization() });
    if (await isIntact(path, file)) return path;
    await rm(path);
    throw new UserError("its size or checksum is not the one that the hub listed");
  } catch (error) {
    if (!isUserError(error)) throw error;
    const hint = error instanceof Refusal ? " A private model needs HF_TOKEN where the worker starts." : "";
    const cause = error.message.replace(/\.$/, "");
    throw new UserError(`${url} could not be downloaded: ${cause}.${hint} Try again with ${command}.`);
  }
}

/** A large file is listed with its SHA-256, and a small one with its name in Git. A mirror may list neither. */
async function isIntact(path: string, { bytes, checksum }: HubFile): Promise<boolean> {
  const { size } = await stat(path);
  if (size !== (bytes ?? size)) return false;
  if (checksum === undefined) return true;
  const hash = checksum.length === 64 ? createHash("sha256") : createHash("sha1").update(`blob ${size}\0`);
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest("hex") === checksum;
}
