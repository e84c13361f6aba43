// The safetensors format: the header's length in eight bytes, a JSON header, then the values. Kunar stores fp32.
import { readFileSync } from "node:fs";
import { countElements, download, overwrite } from "./host.ts";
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

/** Each group's key goes before its tensors' names. */
export function encodeSafetensors(groups: Record<string, NamedTensors>): Buffer {
  const header: Record<string, HeaderEntry> = {};
  let offset = 0;
  for (const [prefix, { specs }] of Object.entries(groups)) {
    for (const { name, shape } of specs) {
      const end = offset + 4 * countElements(shape);
      header[prefix + name] = { dtype: "F32", shape, data_offsets: [offset, end] };
      offset = end;
    }
  }
  const json = JSON.stringify(header);
  const aligned = Buffer.from(json.padEnd(Math.ceil(json.length / 8) * 8));

  let start = 8 + aligned.length;
  const bytes = Buffer.alloc(start + offset);
  bytes.writeBigUInt64LE(BigInt(aligned.length));
  aligned.copy(bytes, 8);
  for (const { flat } of Object.values(groups)) {
    start += download(flat, (length) => new Float32Array(bytes.buffer, start, length)).byteLength;
  }
  return bytes;
}

export function readSafetensors(path: string): Map<string, StoredTensor> {
  const bytes = readFileSync(path);
  const start = 8 + Number(bytes.readBigUInt64LE(0));
  const { __metadata__, ...header } = JSON.parse(bytes.toString("utf8", 8, start)) as Record<string, HeaderEntry>;
  return new Map(
    Object.entries(header).map(([name, { dtype, shape, data_offsets: range }]) => {
      if (dtype !== "F32") throw new Error(`"${name}" is ${dtype}, and only F32 can be read`);
      if (start + range[1] > bytes.length) throw new Error("the file is cut short");
      const values = new Float32Array(bytes.buffer, bytes.byteOffset + start + range[0], countElements(shape));
      return [name, { shape, values }];
    }),
  );
}

/** The reverse of `encodeSafetensors`. */
export function loadSafetensors(path: string, groups: Record<string, NamedTensors>): void {
  const stored = readSafetensors(path);
  for (const [prefix, group] of Object.entries(groups)) {
    for (const { name, shape } of group.specs) {
      const tensor = stored.get(prefix + name);
      if (tensor?.shape.join() !== shape.join()) {
        throw new Error(`"${prefix + name}" should be [${shape}], but is ${tensor ? `[${tensor.shape}]` : "missing"}`);
      }
      overwrite(group.get(name), tensor.values);
    }
  }
}
