/**
 * A checkpoint is a folder, update-N, that holds everything a training needs to go on:
 * state.json, `latest/` (weights and optimiser) and `best/` (the same at the best validation, as hard links).
 */

import { linkSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFile } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { crc32 } from "node:zlib";
import { namesIn } from "../../store/disk.ts";
import type { DataPosition } from "./batch-stream.ts";
import type { Validation } from "./early-stopping.ts";
import type { Files } from "./snapshot.ts";

/** CRC-32 by file name. */
type Checksums = Record<string, number>;

export interface TrainingState {
  update: number;
  /** One for each corpus. */
  positions: DataPosition[];
  /** Since the last validation. */
  loss: { sum: number; tokens: number };
  validations: Validation[];
  /** The same bits come only from the same hardware. */
  hardware: string;
  /** Tells an earlier attempt at this training from one with other limits. */
  limits: string;
}

export interface Checkpoint {
  folder: string;
  state: TrainingState;
  checksums: { latest: Checksums; best?: Checksums };
}

const FOLDER_NAME = /update-(\d+)$/;
const STATE_FILE = "state.json";

export const latestIn = ({ folder }: Checkpoint) => join(folder, "latest");
export const bestIn = ({ folder }: Checkpoint) => join(folder, "best");

/** The checkpoints in these attempts' folders, furthest first. */
export function listCheckpoints(attempts: readonly string[]): Checkpoint[] {
  return attempts
    .flatMap((attempt) => unlessBroken(() => readdirSync(attempt).map((name) => join(attempt, name))) ?? [])
    .filter((folder) => FOLDER_NAME.test(folder))
    .flatMap((folder) => unlessBroken(() => readCheckpoint(folder)) ?? [])
    .sort((a, b) => b.state.update - a.state.update);
}

/** By the checkpoints' names alone. */
export function furthestUpdateIn(attempts: readonly string[]): number {
  return Math.max(0, ...attempts.flatMap(namesIn).map((name) => Number(FOLDER_NAME.exec(name)?.[1] ?? 0)));
}

function readCheckpoint(folder: string): Checkpoint | undefined {
  const { content, checksum } = JSON.parse(readFileSync(join(folder, STATE_FILE), "utf8"));
  return crc32(JSON.stringify(content)) === checksum ? { ...content, folder } : undefined;
}

export function isIntact({ folder, checksums }: Checkpoint): boolean {
  return Object.entries(checksums).every(([part, files]) =>
    Object.entries(files).every(
      ([name, sum]) => unlessBroken(() => crc32(readFileSync(join(folder, part, name)))) === sum,
    ),
  );
}

/** A checkpoint that is torn or gone is passed over. A disk that fails to answer is not a reason to start again. */
function unlessBroken<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof SyntaxError || (error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

/** `best` is this very update, or else the best of the checkpoint before, if there is one yet. */
export function saveCheckpoint(
  attempt: string,
  files: Files,
  state: TrainingState,
  best: "now" | Checkpoint | undefined,
) {
  return publish(attempt, state, async (draft) => {
    const latestFolder = join(draft, "latest");
    mkdirSync(latestFolder);
    const latest = await writeFiles(latestFolder, files);
    if (best === "now") return { latest, best: linkFiles(latestFolder, latest, join(draft, "best")) };
    return { latest, ...linkBest(best, draft) };
  });
}

/** Takes over another attempt's checkpoint, so that this one no longer depends on that attempt's folder. */
export function adoptCheckpoint(attempt: string, other: Checkpoint, state: TrainingState): Promise<Checkpoint> {
  return publish(attempt, state, async (draft) => ({
    latest: linkFiles(latestIn(other), other.checksums.latest, join(draft, "latest")),
    ...linkBest(other, draft),
  }));
}

export function removeCheckpoint({ folder }: Checkpoint): void {
  rmSync(folder, { recursive: true, force: true });
}

/** Tensors first, then the state that vouches for them, then the name by which the checkpoint is found. */
async function publish(
  attempt: string,
  state: TrainingState,
  fill: (draft: string) => Promise<Checkpoint["checksums"]>,
): Promise<Checkpoint> {
  const folder = join(attempt, `update-${state.update}`);
  const draft = `${folder}.draft`;
  mkdirSync(draft, { recursive: true });
  try {
    const content = { state: structuredClone(state), checksums: await fill(draft) };
    const checksum = crc32(JSON.stringify(content));
    await writeFiles(draft, { [STATE_FILE]: JSON.stringify({ content, checksum }) });
    renameSync(draft, folder);
    return { ...content, folder };
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** node:fs/promises would write half a megabyte for each turn of the event loop, and a turn lasts a whole update. */
const writeInOneCall = promisify(writeFile);

async function writeFiles(folder: string, files: Files): Promise<Checksums> {
  const entries = Object.entries(files);
  await Promise.all(entries.map(([name, content]) => writeInOneCall(join(folder, name), content, { flush: true })));
  return Object.fromEntries(entries.map(([name, content]) => [name, crc32(content)]));
}

function linkBest(from: Checkpoint | undefined, draft: string): { best?: Checksums } {
  return from?.checksums.best ? { best: linkFiles(bestIn(from), from.checksums.best, join(draft, "best")) } : {};
}

function linkFiles(from: string, files: Checksums, to: string): Checksums {
  mkdirSync(to);
  for (const name of Object.keys(files)) linkSync(join(from, name), join(to, name));
  return files;
}
