// Lines of a UTF-8 file, plain or gzip. Only LF ends a line, so no character inside one can shift a pair.
import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { UserError } from "../plan/errors.ts";
import type { CorpusFile } from "./find-files.ts";

const maxLineBytes = 1_000_000;

const lineFeed = 0x0a;
// Below the line limit, so that only a chunk's first line can exceed it.
const chunkSize = 256 * 1024;

function openBytes({ name, path }: CorpusFile): Readable {
  const bytes = createReadStream(path, { highWaterMark: chunkSize });
  // Errors reach the reader through the last stream.
  return /\.gz$/i.test(name) ? pipeline(bytes, createGunzip({ chunkSize }), () => {}) : bytes;
}

/** Yields batches that are never empty. */
export async function* readLines(file: CorpusFile): AsyncGenerator<string[]> {
  let linesRead = 0;
  const fault = (problem: string, line = linesRead + 1) => new UserError(`${file.name}, line ${line}: ${problem}`);
  const decode = (block: Buffer): string[] => {
    // UTF-16 can pass for UTF-8, but for its zeros.
    if (linesRead === 0 && block.subarray(0, 256).includes(0)) {
      throw fault("the file starts with zero bytes in its text, as UTF-16 does. Save it as UTF-8.");
    }
    const bad = firstUndecodable(block);
    if (bad >= 0) throw fault("this is not UTF-8 text. Save the file as UTF-8.", linesRead + bad + 1);
    const lines = block.toString().split("\n").map(withoutCarriageReturns);
    if (linesRead === 0) lines[0] = lines[0]!.replace(/^\uFEFF/, "");
    linesRead += lines.length;
    return lines;
  };

  let rest: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of openBytes(file)) {
      const bytes = Buffer.concat([rest, chunk]);
      const end = bytes.lastIndexOf(lineFeed);
      if ((end < 0 ? bytes.length : bytes.indexOf(lineFeed)) > maxLineBytes) {
        throw fault(`the line is longer than ${maxLineBytes / 1e6} MB. Put one sentence on each line.`);
      }
      rest = bytes.subarray(end + 1);
      if (end >= 0) yield decode(bytes.subarray(0, end));
    }
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    throw fault(`the gzip data is cut short or damaged (${message}). Copy or download the file again.`);
  }
  if (rest.length === 0) return;
  const last = decode(rest);
  if (linesRead === 1 && last[0]!.includes("\r"))
    throw fault("lines end in CR alone. Save the file with LF or CRLF.", 1);
  yield last;
}

function withoutCarriageReturns(line: string): string {
  let end = line.length;
  while (line[end - 1] === "\r") end--;
  return line.slice(0, end);
}

/** The index of the first line that is not UTF-8, or -1. */
function firstUndecodable(block: Buffer): number {
  if (isUtf8(block)) return -1;
  return block
    .toString("latin1")
    .split("\n")
    .findIndex((line) => !isUtf8(Buffer.from(line, "latin1")));
}
