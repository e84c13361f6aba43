// Just enough of WebAssembly's binary format to write functions without branches over four floats at a time.

/** Instructions as bytes. Operands come before their operator, so code nests like an expression. */
export type Code = number | readonly Code[];

export const Type = { address: 0x7f, float: 0x7d, floats: 0x7b } as const;
type Type = (typeof Type)[keyof typeof Type];

export interface WasmFunction {
  parameters: Type[];
  /** Numbered after the parameters. */
  locals: Type[];
  results: Type[];
  body: Code;
}

// Node has it, but TypeScript declares it only for browsers.
declare const WebAssembly: {
  Memory: new (limits: { initial: number }) => { buffer: ArrayBuffer };
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: unknown };
};

const PAGE_BYTES = 2 ** 16;
export const MOST_BYTES = 2 ** 32;

const bytesOf = (code: Code): number[] => (typeof code === "number" ? [code] : code.flatMap(bytesOf));
const unsigned = (value: number): Code => (value < 0x80 ? value : [0x80 | (value & 0x7f), unsigned(value >>> 7)]);
const list = (items: readonly Code[]): Code => [unsigned(items.length), items];
const sized = (code: Code) => list(bytesOf(code));
const name = (text: string) => list([...Buffer.from(text)]);
const simd = (opcode: number): Code => [0xfd, unsigned(opcode)];
const ALIGNED_TO_16 = 4;

export const get = (local: number): Code => [0x20, local];
export const set = (local: number, value: Code): Code => [value, 0x21, local];
export const load = (address: Code, offset: number): Code => [address, simd(0x00), ALIGNED_TO_16, unsigned(offset)];
export const store = (address: Code, offset: number, value: Code): Code => [
  [address, value],
  [simd(0x0b), ALIGNED_TO_16, unsigned(offset)],
];
export const fourTimes = (float: Code): Code => [float, simd(0x13)];
export const plus = (a: Code, b: Code): Code => [a, b, simd(0xe4)];
export const times = (a: Code, b: Code): Code => [a, b, simd(0xe6)];

export function sumOfLanes(local: number): Code {
  const lane = (index: number) => [get(local), simd(0x1f), index];
  const addFloats = 0x92;
  return [lane(0), lane(1), addFloats, lane(2), lane(3), addFloats, addFloats];
}

const Section = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };

/** Compiles the functions, and gives them a memory of at least `bytes` zeros. */
export function instantiate<Exports>(functions: Record<keyof Exports, WasmFunction>, bytes: number) {
  const all = Object.values<WasmFunction>(functions);
  const section = (id: number, items: Code[]) => [id, sized(list(items))];
  const [functionType, aFunction, anyMemory, end] = [0x60, 0x00, [0x02, 0x00, 0x00], 0x0b];
  const types = all.map(({ parameters, results }) => [functionType, list(parameters), list(results)]);
  const names = Object.keys(functions).map((key, index) => [name(key), aFunction, index]);
  const bodies = all.map(({ locals, body }) => sized([list(locals.map((type) => [1, type])), body, end]));
  const binary = bytesOf([
    [...Buffer.from("\0asm"), 1, 0, 0, 0],
    section(Section.types, types),
    section(Section.imports, [[name("host"), name("memory"), anyMemory]]),
    section(Section.functions, [...all.keys()]),
    section(Section.exports, names),
    section(Section.code, bodies),
  ]);
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(binary)), { host: { memory } });
  return { exports: exports as Exports, buffer: memory.buffer };
}
