// Opens files as inputs, unpacking as they are read.
import { createReadStream } from "node:fs";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import yauzl from "yauzl";
import { isUserError, UserError } from "../../plan/errors.ts";
import { formatCount } from "../counts.ts";
import { type Bytes, chunkSize, decompressors } from "./decompressors.ts";
import type { CorpusFile, Input } from "./format.ts";

/** Text packs to a third or so of its size, and repetitive XML to a fiftieth. */
const maxExpansion = 200;
const alwaysAllowedBytes = 64_000_000;

const compressionEnding = new RegExp(`\\.(${Object.keys(decompressors).join("|")})$`, "i");

export const withoutCompression = (name: string) => name.replace(compressionEnding, "");

export const isZip = (name: string) => /\.zip$/i.test(name);

function limitExpansion(name: string, packedSize: number, unpackedSize: number): void {
  if (unpackedSize <= Math.max(alwaysAllowedBytes, maxExpansion * packedSize)) return;
  throw new UserError(
    `${name} unpacks to more than ${maxExpansion} times its size, which text does not. If you trust it, unpack it yourself.`,
  );
}

/** Passes on what is not the archive's fault, such as a failing disk. */
function asDamage(error: unknown, where: string): unknown {
  const { message, syscall } = error as NodeJS.ErrnoException;
  if (isUserError(error) || syscall) return error;
  return new UserError(`${where}: the archive is cut short or damaged (${message}). Copy or download it again.`);
}

function unpackedInput(name: string, packedSize: number, open: () => Bytes): Input {
  const unpack = decompressors[compressionEnding.exec(name)?.[1]?.toLowerCase() ?? ""];
  return {
    name,
    storedSize: packedSize,
    async *bytes() {
      let size = 0;
      try {
        for await (const chunk of unpack && packedSize > 0 ? unpack(open()) : open()) {
          size += chunk.length;
          limitExpansion(name, packedSize, size);
          if (chunk.length > 0) yield chunk;
        }
      } catch (error) {
        throw asDamage(error, `${name}, after ${formatCount(size)} unpacked bytes`);
      }
    },
  };
}

/** One file that is not a zip. */
export async function openInput({ name, path }: CorpusFile): Promise<Input> {
  const bytes = () => createReadStream(path, { highWaterMark: chunkSize });
  const { size } = await stat(path);
  return compressionEnding.test(name) ? unpackedInput(name, size, bytes) : { name, path, storedSize: size, bytes };
}

async function* memberBytes(path: string, entry: yauzl.Entry): Bytes {
  const zip = await yauzl.openPromise(path, { autoClose: false });
  try {
    let checksum = 0;
    for await (const chunk of await zip.openReadStreamPromise(entry)) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.crc32) throw new Error("its checksum is wrong");
  } finally {
    zip.close();
  }
}

/** The files in a zip, sorted by name. Each is called "archive.zip/member". */
export async function zipMembers({ name, path }: CorpusFile): Promise<Input[]> {
  const { size } = await stat(path);
  const entries: yauzl.Entry[] = [];
  try {
    for await (const entry of (await yauzl.openPromise(path)).eachEntry()) entries.push(entry);
  } catch (error) {
    throw asDamage(error, `${name}, at its end (byte ${formatCount(size)})`);
  }
  if (entries.some((entry) => entry.isEncrypted())) throw new UserError(`${name} has a password. Unpack it first.`);
  const unpackedSize = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  limitExpansion(name, size, unpackedSize);
  return entries
    .filter(({ fileName }) => !/\/$|(^|\/)(__MACOSX\/|\._)/.test(fileName))
    .sort((a, b) => (a.fileName < b.fileName ? -1 : 1))
    .map((entry) => unpackedInput(`${name}/${entry.fileName}`, entry.compressedSize, () => memberBytes(path, entry)));
}

/** A zip gives its members, and any other file itself. Inputs hold nothing open, and may be read at any time. */
export async function* openInputs(file: CorpusFile): AsyncGenerator<Input> {
  if (isZip(file.name)) yield* await zipMembers(file);
  else yield await openInput(file);
}

/** For formats that are read from their end. A packed input lies in a temporary file meanwhile. */
export async function* onDisk<Item>(input: Input, read: (path: string) => AsyncIterable<Item>): AsyncGenerator<Item> {
  if (input.path) return yield* read(input.path);
  const folder = await mkdtemp(join(tmpdir(), "kunar-"));
  try {
    await writeFile(join(folder, "unpacked"), input.bytes());
    yield* read(join(folder, "unpacked"));
  } finally {
    await rm(folder, { recursive: true });
  }
}
