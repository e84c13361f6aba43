// Encoded training pairs on disk: Arrow IPC files whose record batches ("blocks") can be read in any order.
import { readdirSync, writeFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { join } from "node:path";
import {
  type AsyncRecordBatchFileReader,
  type Data,
  Field,
  Int32,
  List,
  makeData,
  RecordBatch,
  RecordBatchReader,
  Table,
  tableToIPC,
} from "apache-arrow";
import type { Example } from "../batch.ts";

const BLOCK_ROWS = 1024;

const idList = new List(new Field("item", new Int32()));

export const tokenFileName = (index: number) => `part-${String(index).padStart(5, "0")}.arrow`;

/** Packs each block as soon as it is full, so that the examples die young. */
export class TokenFile {
  rows = 0;
  readonly #blocks: RecordBatch[] = [];
  #pending: Example[] = [];

  add(example: Example): void {
    this.rows++;
    if (this.#pending.push(example) === BLOCK_ROWS) this.#pack();
  }

  write(path: string): void {
    if (this.#pending.length > 0) this.#pack();
    writeFileSync(path, tableToIPC(new Table(this.#blocks), "file"));
  }

  #pack(): void {
    const rows = this.#pending;
    this.#blocks.push(new RecordBatch({ source: toColumn(rows, "source"), target: toColumn(rows, "target") }));
    this.#pending = [];
  }
}

function toColumn(rows: readonly Example[], side: keyof Example): Data {
  const valueOffsets = new Int32Array(rows.length + 1);
  for (const [index, row] of rows.entries()) valueOffsets[index + 1] = valueOffsets[index]! + row[side].length;
  const data = new Int32Array(valueOffsets.at(-1)!);
  for (const [index, row] of rows.entries()) data.set(row[side], valueOffsets[index]);
  return makeData({ type: idList, length: rows.length, valueOffsets, child: makeData({ type: new Int32(), data }) });
}

export interface Block {
  path: string;
  index: number;
}

export async function listBlocks(folder: string): Promise<Block[]> {
  const blocks: Block[] = [];
  for (const name of readdirSync(folder).sort()) {
    const path = join(folder, name);
    const count = await withReader(path, async (reader) => reader.numRecordBatches);
    for (let index = 0; index < count; index++) blocks.push({ path, index });
  }
  return blocks;
}

export async function readBlock({ path, index }: Block): Promise<Example[]> {
  const block = (await withReader(path, (reader) => reader.readRecordBatch(index)))!;
  const [source, target] = block.data.children as [Data, Data];
  const idsAt = ({ children, valueOffsets }: Data, row: number): Int32Array =>
    children[0]!.values.subarray(valueOffsets[row], valueOffsets[row + 1]);
  return Array.from({ length: block.numRows }, (_, row) => ({
    source: idsAt(source, row),
    target: idsAt(target, row),
  }));
}

async function withReader<Result>(path: string, read: (reader: AsyncRecordBatchFileReader) => Promise<Result>) {
  const file: FileHandle = await open(path);
  try {
    const reader = (await RecordBatchReader.from(file)) as AsyncRecordBatchFileReader;
    return await read(await reader.open());
  } finally {
    await file.close();
  }
}

/** Every block is full but the last of each file. */
export async function countExamples(blocks: readonly Block[]): Promise<number> {
  let count = 0;
  for (const [index, block] of blocks.entries()) {
    count += blocks[index + 1]?.path === block.path ? BLOCK_ROWS : (await readBlock(block)).length;
  }
  return count;
}
