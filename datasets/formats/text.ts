// An input as text: UTF-8, or UTF-16 where a byte-order mark says so. Only LF ends a line, so no character inside one
// can shift a pair.
import { isAscii, isUtf8, transcode } from "node:buffer";
import { UserError } from "../../plan/errors.ts";
import type { Input } from "./format.ts";

export const maxLineBytes = 1_000_000;

const lineFeed = 0x0a;
// Below the line limit, so that only a block's first line can exceed it.
const blockBytes = 256 * 1024;

export const faultAt = (input: Input, line: number, problem: string) =>
  new UserError(`${input.name}, line ${line}: ${problem}`);

const utf16Marks: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

const encodingOf = (start: Uint8Array) => utf16Marks[Buffer.from(start.subarray(0, 2)).toString("hex")] ?? "utf-8";

const hasUtf8Mark = (start: Uint8Array) => Buffer.from("\uFEFF").equals(start.subarray(0, 3));

/** Text in the encoding of these bytes, with a byte-order mark if they have one. */
export function encodedLike(original: Buffer, text: string): Buffer {
  const encoding = encodingOf(original);
  if (encoding === "utf-8") return Buffer.from(hasUtf8Mark(original) ? `\uFEFF${text}` : text);
  const bytes = Buffer.from(`\uFEFF${text}`, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

async function startOf(input: Input): Promise<Uint8Array> {
  for await (const chunk of input.bytes()) return chunk;
  return new Uint8Array();
}

export const isUtf16 = async (input: Input) => encodingOf(await startOf(input)) !== "utf-8";

export const hasByteOrderMark = async (input: Input) => hasUtf8Mark(await startOf(input)) || isUtf16(input);

/** The first 4 kB, decoded without complaint, since the input may not be text at all. */
export async function headOf(input: Input): Promise<string> {
  let head = Buffer.alloc(0);
  for await (const chunk of input.bytes()) {
    head = Buffer.concat([head, chunk.subarray(0, 4096 - head.length)]);
    if (head.length === 4096) break;
  }
  return new TextDecoder(encodingOf(head)).decode(head);
}

async function* asUtf8(input: Input, refuse: () => Error): AsyncGenerator<Uint8Array> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const convert = (chunk?: Uint8Array) => {
    try {
      return Buffer.from(decoder!.decode(chunk, { stream: chunk !== undefined }));
    } catch {
      throw refuse();
    }
  };
  for await (const chunk of input.bytes()) {
    const isFirst = !decoder;
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    if (decoder.encoding !== "utf-8") yield convert(chunk);
    else yield chunk.subarray(isFirst && hasUtf8Mark(chunk) ? 3 : 0);
  }
  if (decoder) yield convert();
}

function countLineFeeds(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(lineFeed); at >= 0; at = bytes.indexOf(lineFeed, at + 1)) count++;
  return count;
}

interface Block {
  bytes: Buffer;
  /** The numbers of the lines in which it starts and ends. */
  firstLine: number;
  lastLine: number;
}

/** Valid UTF-8, in blocks that end where `cut` says. What remains at the end is the last block. */
async function* validBlocks(input: Input, cut: (bytes: Buffer, line: number) => number): AsyncGenerator<Block> {
  let line = 1;
  let rest: Buffer = Buffer.alloc(0);
  const checked = (bytes: Buffer): Block => {
    // UTF-16 without a mark can pass for UTF-8, but for its zeros.
    if (line === 1 && bytes.subarray(0, 256).includes(0)) {
      throw faultAt(input, 1, "the file has zero bytes: it is not text, or is unmarked UTF-16. Save it as UTF-8.");
    }
    if (!isUtf8(bytes)) {
      const lines = bytes.toString("latin1").split("\n");
      const bad = lines.findIndex((text) => !isUtf8(Buffer.from(text, "latin1")));
      throw faultAt(input, line + bad, "this is not UTF-8 text. Save the file as UTF-8.");
    }
    const firstLine = line;
    line += countLineFeeds(bytes);
    return { bytes, firstLine, lastLine: line };
  };
  const damaged = () => faultAt(input, line, "the UTF-16 text is damaged here or further on. Save the file as UTF-8.");
  for await (const chunk of asUtf8(input, damaged)) {
    for (let start = 0; start < chunk.length; start += blockBytes) {
      const bytes = Buffer.concat([rest, chunk.subarray(start, start + blockBytes)]);
      const end = cut(bytes, line);
      rest = bytes.subarray(end);
      if (end > 0) yield checked(bytes.subarray(0, end));
    }
  }
  if (rest.length > 0) yield checked(rest);
}

function startOfLastCharacter(bytes: Buffer): number {
  let start = bytes.length - 1;
  while (start > Math.max(0, bytes.length - 4) && (bytes[start]! & 0xc0) === 0x80) start--;
  return bytes[start]! < 0x80 ? start + 1 : start;
}

/** Outside Latin script, going by way of UTF-16 is three times as fast. */
const decode = (bytes: Buffer) =>
  isAscii(bytes) ? bytes.toString() : transcode(bytes, "utf8", "utf16le").toString("utf16le");

/** The text in pieces, without its byte-order mark. */
export async function* readText(input: Input): AsyncGenerator<string> {
  for await (const { bytes } of validBlocks(input, startOfLastCharacter)) yield decode(bytes);
}

/** Counts LF alone, as the line numbers in origins do. */
export const lineFeedsIn = (text: string) => (text.includes("\n") ? text.split("\n").length - 1 : 0);

export const hasText = (text: string) => text.trim() !== "";

function withoutCarriageReturns(line: string): string {
  let end = line.length;
  while (line.charCodeAt(end - 1) === 0x0d) end--;
  return end === line.length ? line : line.slice(0, end);
}

/** Yields batches that are never empty. The first `skipped` lines are counted as bytes, and not decoded. */
export async function* readLines(input: Input, skipped = 0): AsyncGenerator<string[]> {
  const afterLastLine = (bytes: Buffer, line: number) => {
    const firstEnd = bytes.indexOf(lineFeed);
    if ((firstEnd < 0 ? bytes.length : firstEnd) <= maxLineBytes) return bytes.lastIndexOf(lineFeed) + 1;
    throw faultAt(input, line, `the line is longer than ${maxLineBytes / 1e6} MB. Put one sentence on each line.`);
  };
  for await (const { bytes, firstLine, lastLine } of validBlocks(input, afterLastLine)) {
    const isEnded = lastLine > firstLine;
    if (lastLine - Number(isEnded) <= skipped) continue;
    const lines = decode(bytes).split("\n").map(withoutCarriageReturns);
    if (isEnded) lines.pop();
    else if (firstLine === 1 && lines[0]!.includes("\r")) {
      throw faultAt(input, 1, "lines end in CR alone. Save the file with LF or CRLF.");
    }
    yield firstLine > skipped ? lines : lines.slice(skipped - firstLine + 1);
  }
}
