// Vectors as a step stores them: vectors.json, and for each table a list of keys and a file of little-endian floats.
import { closeSync, existsSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export type Unit = "words" | "pieces";
export type NgramLengths = readonly [shortest: number, longest: number];

export interface Description {
  unit: Unit;
  dimensions: number;
  ngrams?: NgramLengths;
  /** How many of the last tokens were only carried over from the vectors that these continue. */
  carried?: number;
}

/** `tokens` are the vectors proper, the commonest first. `contexts`, their partners in training, serve to continue. */
export const tableNames = ["tokens", "ngrams", "contexts"] as const;
type TableName = (typeof tableNames)[number];

const FLOATS_AT_ONCE = 2 ** 18;

export function saveDescription(folder: string, description: Description): void {
  writeFileSync(join(folder, "vectors.json"), JSON.stringify(description));
}

type Entry = readonly [key: string, vector: ArrayLike<number>];

/** Each vector is copied as it arrives, so the next may reuse its memory. An empty table leaves no file. */
export async function saveTable(folder: string, name: TableName, entries: Iterable<Entry> | AsyncIterable<Entry>) {
  const keys: string[] = [];
  const pending = new Float32Array(FLOATS_AT_ONCE);
  let length = 0;
  const flush = () => {
    writeFileSync(join(folder, `${name}.f32`), pending.subarray(0, length), { flag: "a" });
    length = 0;
  };
  for await (const [key, vector] of entries) {
    if (length + vector.length > pending.length) flush();
    keys.push(key);
    pending.set(vector, length);
    length += vector.length;
  }
  if (keys.length === 0) return 0;
  flush();
  writeFileSync(join(folder, `${name}.json`), JSON.stringify(keys));
  return keys.length;
}

/** Its keys are in memory, and its vectors are read when they are asked for. */
export class Table {
  readonly keys: readonly string[] = [];
  readonly #dimensions: number;
  readonly #file?: number;
  #indices?: Map<string, number>;

  constructor(folder: string, name: TableName, dimensions: number) {
    this.#dimensions = dimensions;
    if (!existsSync(join(folder, `${name}.json`))) return;
    this.keys = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
    this.#file = openSync(join(folder, `${name}.f32`), "r");
  }

  indexOf(key: string): number | undefined {
    this.#indices ??= new Map(this.keys.map((known, index) => [known, index]));
    return this.#indices.get(key);
  }

  at(index: number): Float32Array {
    const vector = new Float32Array(this.#dimensions);
    readSync(this.#file!, vector, 0, vector.byteLength, index * vector.byteLength);
    return vector;
  }

  get(key: string): Float32Array | undefined {
    const index = this.indexOf(key);
    return index === undefined ? undefined : this.at(index);
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }
}

export interface OpenVectors {
  description: Description;
  tokens: Table;
  ngrams: Table;
  contexts: Table;
}

export async function withVectors<Result>(folder: string, use: (vectors: OpenVectors) => Result | Promise<Result>) {
  const description: Description = JSON.parse(readFileSync(join(folder, "vectors.json"), "utf8"));
  const [tokens, ngrams, contexts] = tableNames.map((name) => new Table(folder, name, description.dimensions));
  try {
    return await use({ description, tokens: tokens!, ngrams: ngrams!, contexts: contexts! });
  } finally {
    for (const table of [tokens, ngrams, contexts]) table!.close();
  }
}
