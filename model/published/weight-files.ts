// The files that weights are published in: safetensors, and both formats of torch.save.
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { zipMembers } from "../../datasets/formats/archives.ts";
import type { CorpusFile } from "../../datasets/formats/format.ts";
import { countElements } from "../../tensor/host.ts";
import { splitSafetensors } from "../../tensor/safetensors.ts";
import { type PickleRules, readPickle } from "./pickle.ts";

/** Its values become fp32 only when asked for, so that a model is never in memory twice. */
export interface PublishedTensor {
  shape: number[];
  read(): Float32Array;
}

export type PublishedWeights = Map<string, PublishedTensor>;

/** `type` is as safetensors names it. */
interface Storage {
  type: string;
  bytes: Buffer;
}

interface View {
  storage: Storage;
  offset: number;
  shape: number[];
  strides: number[];
}

/** Git leaves this in place of a large file that it did not fetch. */
const POINTER = "version https://git-lfs";

export async function readWeightFile(file: CorpusFile): Promise<PublishedWeights> {
  let bytes: Buffer | undefined = await readFile(file.path);
  const startsWith = (text: string) => bytes!.toString("latin1", 0, text.length) === text;
  if (startsWith(POINTER)) throw new Error("it only points to the weights. Fetch them with git lfs pull");
  if (file.name.endsWith(".safetensors")) return fromSafetensors(bytes);
  if (!startsWith("PK")) return fromPickles(bytes);
  bytes = undefined;
  return fromZip(file);
}

function fromSafetensors(file: Buffer): PublishedWeights {
  return new Map(
    splitSafetensors(file).map(({ name, dtype, shape, bytes }) => {
      const read = () => toFloats({ type: dtype, bytes }, 0, countElements(shape));
      return [name, { shape, read }];
    }),
  );
}

const storageTypes = { Float: "F32", Half: "F16", BFloat16: "BF16", Double: "F64", Long: "I64" };
const sizeOf = (type: string) => Number(/\d+/.exec(type)) / 8;

function torchRules() {
  const storages = new Map<string, Storage>();
  const view = (storage: Storage, offset: number, shape: number[], strides: number[]): View => {
    return { storage, offset, shape, strides };
  };
  const rules: PickleRules = {
    globals: new Map<string, unknown>([
      ["collections.OrderedDict", () => new Map()],
      ["torch._utils._rebuild_tensor_v2", view],
      ["torch._utils._rebuild_parameter", (tensor: View) => tensor],
      ...Object.entries(storageTypes).map(([name, type]) => [`torch.${name}Storage`, type] as const),
    ]),
    persistent(id) {
      const [, type, key] = id as string[];
      if (!storages.has(key!)) storages.set(key!, { type: type!, bytes: Buffer.alloc(0) });
      return storages.get(key!);
    },
  };
  return { rules, storages };
}

/** Before PyTorch 1.6: pickles of a mark, a version, the machine, the tensors and their storages' keys; then those. */
function fromPickles(bytes: Buffer): PublishedWeights {
  const { rules, storages } = torchRules();
  let at = 0;
  const [, , , tensors, keys] = Array.from({ length: 5 }, () => {
    const { value, end } = readPickle(bytes, at, rules);
    at = end;
    return value;
  });
  for (const key of keys as string[]) {
    const storage = storages.get(key)!;
    const end = at + 8 > bytes.length ? Infinity : at + 8 + Number(bytes.readBigUInt64LE(at)) * sizeOf(storage.type);
    if (end > bytes.length) throw new Error("it is cut short");
    storage.bytes = bytes.subarray(at + 8, end);
    at = end;
  }
  return tensorsOf(tensors);
}

async function fromZip(file: CorpusFile): Promise<PublishedWeights> {
  const members = await zipMembers(file);
  async function read(name: string): Promise<Buffer> {
    const member = members.find((other) => other.name.endsWith(`/${name}`));
    if (!member) throw new Error(`it holds no ${name}`);
    return buffer(member.bytes());
  }
  const { rules, storages } = torchRules();
  const { value } = readPickle(await read("data.pkl"), 0, rules);
  for (const [key, storage] of storages) storage.bytes = await read(`data/${key}`);
  return tensorsOf(value);
}

function tensorsOf(state: unknown): PublishedWeights {
  if (!(state instanceof Map)) throw new Error("it holds no named tensors");
  const views = [...(state as Map<string, View | null>)].filter(
    (entry): entry is [string, View] => !!entry[1]?.storage,
  );
  return new Map(views.map(([name, view]) => [name, { shape: view.shape, read: () => valuesOf(view) }]));
}

/** A matrix may be stored by column. */
function valuesOf({ storage, offset, shape, strides }: View): Float32Array {
  const span = shape.reduce((sum, size, axis) => sum + (size - 1) * strides[axis]!, 1);
  const stored = toFloats(storage, offset, span);
  const [columns, columnStride, rowStride] = [shape.at(-1)!, strides.at(-1)!, strides.at(-2) ?? 0];
  if (columnStride === 1 && span === countElements(shape)) return stored;
  const at = (index: number) => stored[Math.floor(index / columns) * rowStride + (index % columns) * columnStride]!;
  return new Float32Array(countElements(shape)).map((_, index) => at(index));
}

let halves: Float32Array | undefined;

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const size = exponent === 31 ? NaN : exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -size : size;
}

function toFloats({ type, bytes }: Storage, offset: number, count: number): Float32Array {
  if (!["F32", "F16", "BF16"].includes(type)) throw new Error(`its weights are ${type}, and not fp32, fp16 or bf16`);
  const [start, end] = [offset * sizeOf(type), (offset + count) * sizeOf(type)];
  if (end > bytes.length) throw new Error("it is cut short");
  // A copy, which is aligned.
  const { buffer: own } = new Uint8Array(bytes.subarray(start, end));
  if (type === "F32") return new Float32Array(own);
  const bits = new Uint16Array(own);
  if (type === "BF16") return new Float32Array(new Uint32Array(bits).map((high) => high << 16).buffer);
  halves ??= new Float32Array(2 ** 16).map((_, half) => fromHalf(half));
  return new Float32Array(bits).map((half) => halves![half]!);
}
