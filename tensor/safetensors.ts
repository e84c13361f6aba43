// The safetensors format: the header's length in eight bytes, a JSON header, then the values. Kunar stores fp32.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { countElements, download, overwrite } from "./host.ts";
import type { WeightSpec } from "./operations.ts";
import type { NamedTensors } from "./weights.ts";

export interface StoredTensor {
  shape: number[];
  values: Float32Array;
}

interface HeaderEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

/** All that comes before the values, and the size of those. */
function headerFor(specs: readonly WeightSpec[]): { header: Buffer; valueBytes: number } {
  const entries: Record<string, HeaderEntry> = {};
  let offset = 0;
  for (const { name, shape } of specs) {
    const end = offset + 4 * countElements(shape);
    entries[name] = { dtype: "F32", shape, data_offsets: [offset, end] };
    offset = end;
  }
  const json = JSON.stringify(entries);
  const header = Buffer.concat([Buffer.alloc(8), Buffer.from(json.padEnd(Math.ceil(json.length / 8) * 8))]);
  header.writeBigUInt64LE(BigInt(header.length - 8));
  return { header, valueBytes: offset };
}

/** Each group's key goes before its tensors' names. */
export function encodeSafetensors(groups: Record<string, NamedTensors>): Buffer {
  const { header, valueBytes } = headerFor(
    Object.entries(groups).flatMap(([prefix, { specs }]) => specs.map((it) => ({ ...it, name: prefix + it.name }))),
  );
  const bytes = Buffer.alloc(header.length + valueBytes);
  let start = header.copy(bytes);
  for (const { flat } of Object.values(groups)) {
    start += download(flat, (length) => new Float32Array(bytes.buffer, start, length)).byteLength;
  }
  return bytes;
}

/** One tensor at a time, and without libtorch. */
export function writeSafetensors(path: string, specs: WeightSpec[], valuesOf: (spec: WeightSpec) => Float32Array) {
  writeFileSync(path, headerFor(specs).header);
  for (const spec of specs) {
    const { buffer, byteOffset, byteLength } = valuesOf(spec);
    appendFileSync(path, new Uint8Array(buffer, byteOffset, byteLength));
  }
}

/** Each tensor's own part of the file. */
export function splitSafetensors(file: Buffer): { name: string; dtype: string; shape: number[]; bytes: Buffer }[] {
  const start = file.length < 8 ? Infinity : 8 + Number(file.readBigUInt64LE(0));
  if (start > file.length) throw new Error("the file is cut short");
  const { __metadata__, ...header } = JSON.parse(file.toString("utf8", 8, start)) as Record<string, HeaderEntry>;
  return Object.entries(header).map(([name, { dtype, shape, data_offsets: range }]) => {
    if (start + range[1] > file.length) throw new Error("the file is cut short");
    return { name, dtype, shape, bytes: file.subarray(start + range[0], start + range[1]) };
  });
}

export function readSafetensors(path: string): Map<string, StoredTensor> {
  return new Map(
    splitSafetensors(readFileSync(path)).map(({ name, dtype, shape, bytes }) => {
      if (dtype !== "F32") throw new Error(`"${name}" is ${dtype}, and only F32 can be read`);
      return [name, { shape, values: new Float32Array(bytes.buffer, bytes.byteOffset, countElements(shape)) }];
    }),
  );
}

export function expectTensor<Stored extends { shape: number[] }>(
  stored: Map<string, Stored>,
  name: string,
  shape: number[],
): Stored {
  const tensor = stored.get(name);
  if (tensor?.shape.join() === shape.join()) return tensor;
  throw new Error(`"${name}" should be [${shape}], but is ${tensor ? `[${tensor.shape}]` : "missing"}`);
}

/** The reverse of `encodeSafetensors`. */
export function loadSafetensors(path: string, groups: Record<string, NamedTensors>): void {
  const stored = readSafetensors(path);
  for (const [prefix, group] of Object.entries(groups)) {
    for (const { name, shape } of group.specs)
      overwrite(group.get(name), expectTensor(stored, prefix + name, shape).values);
  }
}
