// Each takes packed bytes and yields unpacked ones a little at a time, so that the reader can stop an endless archive.
import { createRequire } from "node:module";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { Decompress } from "fzstd";

export type Bytes = AsyncIterable<Uint8Array>;

export const chunkSize = 256 * 1024;

const require = createRequire(import.meta.url);

// Errors reach the reader through the last stream.
const gunzip = (packed: Bytes): Bytes => pipeline(packed, createGunzip({ chunkSize }), () => {});

async function* unzstd(packed: Bytes): Bytes {
  const ready: Uint8Array[] = [];
  const unpacker = new Decompress((block) => ready.push(block));
  // One push unpacks all that it is given.
  const slice = 1024;
  for await (const chunk of packed) {
    for (let start = 0; start < chunk.length; start += slice) {
      unpacker.push(chunk.subarray(start, start + slice));
      yield* ready.splice(0);
    }
  }
  unpacker.push(new Uint8Array(0), true);
  yield* ready;
}

async function* unxz(packed: Bytes): Bytes {
  // One copy of the library runs one stream at a time, and line-parallel files are read side by side.
  delete require.cache[require.resolve("xz-decompress")];
  const { XzReadableStream } = require("xz-decompress") as { XzReadableStream: new (packed: unknown) => Bytes };
  const chunks = packed[Symbol.asyncIterator]();
  const pull = async (controller: ReadableStreamDefaultController) => {
    const { done, value } = await chunks.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  try {
    yield* new XzReadableStream(new ReadableStream({ pull }));
  } finally {
    await chunks.return?.();
  }
}

type Bits = { bytesRead: number };

interface Bzip2 {
  header(bits: Bits): number;
  /** Unpacks one block, and returns the running checksum, or null at the stream's end. */
  decompress(bits: Bits, write: (byte: number) => void, work: Int32Array, size: number, sum: number): number | null;
}

/** Drives the library block by block: its own stream unpacks a megabyte of input, however much that gives, at once. */
async function* bunzip2(packed: Bytes): Bytes {
  const bzip2 = require("unbzip2-stream/lib/bzip2") as Bzip2;
  const bitsOf = require("unbzip2-stream/lib/bit_iterator") as (next: () => Uint8Array) => Bits;
  const [largestPackedBlock, largestUnpackedBlock] = [1_000_000, 47_000_000];
  const [work, block] = [new Int32Array(900_000), Buffer.allocUnsafe(largestUnpackedBlock)];
  const waiting: Uint8Array[] = [];
  const cutShort = (): never => {
    throw new Error("unexpected end of file");
  };
  let bits: Bits | undefined;
  let checksum: number | null = null;
  let [received, blockSize] = [0, 0];
  function* unpackAllBut(reserve: number) {
    bits ??= bitsOf(() => waiting.shift() ?? cutShort());
    while (received - bits.bytesRead > reserve) {
      if (checksum === null) blockSize = 100_000 * bzip2.header(bits);
      let length = 0;
      checksum = bzip2.decompress(bits, (byte) => (block[length++] = byte), work, blockSize, checksum ?? 0);
      yield Buffer.from(block.subarray(0, length));
    }
  }
  for await (const chunk of packed) {
    waiting.push(chunk);
    received += chunk.length;
    yield* unpackAllBut(largestPackedBlock);
  }
  yield* unpackAllBut(0);
  if (checksum !== null) cutShort();
}

/** By the ending of a file's name. */
export const decompressors: Record<string, (packed: Bytes) => Bytes> = {
  gz: gunzip,
  xz: unxz,
  zst: unzstd,
  zstd: unzstd,
  bz2: bunzip2,
};
