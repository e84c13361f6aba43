import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType,
  ModelProtoSchema,
  type NodeProtoSchema,
  TensorProto_DataType,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from "onnx-buf";

const IR_VERSION = 9n;
const OPERATOR_SETS = [
  { domain: "", version: 18n },
  { domain: "com.microsoft", version: 1n },
];

type ValueInfo = MessageInitShape<typeof ValueInfoProtoSchema>;
type Constant = MessageInitShape<typeof TensorProtoSchema>;
type Attributes = Record<string, number | number[] | { float: number }>;
type Values = Float32Array | BigInt64Array | Int32Array | Int8Array | Uint8Array;

/** A size, or a name for one that varies. */
export type Dimension = number | string;

const { FLOAT, INT8, INT32, INT64, UINT8 } = TensorProto_DataType;

const elementTypes = { float32: FLOAT, int8: INT8, int32: INT32, int64: INT64, uint8: UINT8 };

type ElementType = keyof typeof elementTypes;

function describeValue(name: string, type: ElementType, dimensions: Dimension[]): ValueInfo {
  const dim = dimensions.map((size) =>
    typeof size === "number"
      ? { value: { case: "dimValue" as const, value: BigInt(size) } }
      : { value: { case: "dimParam" as const, value: size } },
  );
  return {
    name,
    type: { value: { case: "tensorType" as const, value: { elemType: elementTypes[type], shape: { dim } } } },
  };
}

function describeAttribute(name: string, value: Attributes[string]) {
  const { INT, INTS, FLOAT } = AttributeProto_AttributeType;
  if (typeof value === "number") return { name, type: INT, i: BigInt(value) };
  return Array.isArray(value) ? { name, type: INTS, ints: value.map(BigInt) } : { name, type: FLOAT, f: value.float };
}

function describeConstant(name: string, values: Values, shape: number[]): Constant {
  const type = values[Symbol.toStringTag].replace(/^Big|Array$/g, "").toLowerCase() as ElementType;
  const rawData = new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);
  return { name, dataType: elementTypes[type], dims: shape.map(BigInt), rawData };
}

/** An ONNX graph in the making. Its values are known by name. */
export class OnnxGraph {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #results = new Map<string, string[]>();
  readonly #constants = new Map<string, Constant>();
  readonly #inputs: ValueInfo[] = [];
  readonly #outputs: ValueInfo[] = [];
  #recorded = 0;

  input(name: string, type: ElementType, dimensions: Dimension[]): string {
    this.#inputs.push(describeValue(name, type, dimensions));
    return name;
  }

  output(name: string, value: string, type: ElementType, dimensions: Dimension[]): void {
    this.#nodes.push({ opType: "Identity", input: [value], output: [name], attribute: [] });
    this.#recorded++;
    this.#outputs.push(describeValue(name, type, dimensions));
  }

  /** A name stands for one value, which is stored once however often it is asked for. */
  constant(name: string, values: Values, shape: number[]): string {
    if (!this.#constants.has(name)) this.#constants.set(name, describeConstant(name, values, shape));
    return name;
  }

  float(value: number): string {
    return this.constant(`float ${value}`, Float32Array.of(value), []);
  }

  integers(value: number | number[]): string {
    const values = BigInt64Array.from([value].flat(), BigInt);
    return this.constant(`integers ${JSON.stringify(value)}`, values, Array.isArray(value) ? [value.length] : []);
  }

  /** `operator` is a standard one, or one of onnxruntime's own such as "com.microsoft:FusedMatMul". */
  node(operator: string, input: string[], attributes: Attributes = {}): string {
    return this.nodeWithOutputs(1, operator, input, attributes)[0]!;
  }

  /** Asking twice for the same computation records it once. */
  nodeWithOutputs(count: number, operator: string, input: string[], attributes: Attributes = {}): string[] {
    const recipe = JSON.stringify([count, operator, input, attributes]);
    const known = this.#results.get(recipe);
    if (known) return known;
    const [opType, domain] = operator.split(":").reverse();
    const output = this.#newNames(opType!, count);
    const attribute = Object.entries(attributes).map(([key, value]) => describeAttribute(key, value));
    this.#nodes.push({ opType, domain, input, output, attribute });
    this.#results.set(recipe, output);
    return output;
  }

  /**
   * Repeats `body` along the first axis of `scanned`. It takes the state and a matrix of each scanned value, and gives
   * the next state and one more matrix. The results are the last state, and those matrices stacked.
   */
  scan(initial: string[], scanned: string[], backwards: boolean, body: (state: string[], rows: string[]) => string[]) {
    const [first, known] = [this.#nodes.length, new Set(this.#results.keys())];
    const inputs = this.#newNames("Input", initial.length + scanned.length);
    const results = body(inputs.slice(0, initial.length), inputs.slice(initial.length));
    const outputs = this.#newNames("Output", results.length);
    const node = [
      ...this.#nodes.splice(first),
      ...results.map((value, index) => ({ opType: "Identity", input: [value], output: [outputs[index]!] })),
    ];
    // The body's values cannot be seen from outside it.
    for (const recipe of this.#results.keys()) if (!known.has(recipe)) this.#results.delete(recipe);
    const matrices = (names: string[]) =>
      names.map((name) => describeValue(name, "float32", ["sentences", `${name} size`]));
    const g = { name: `${inputs[0]} body`, node, input: matrices(inputs), output: matrices(outputs) };
    const attribute = [
      { name: "body", type: AttributeProto_AttributeType.GRAPH, g },
      describeAttribute("num_scan_inputs", scanned.length),
      describeAttribute(
        "scan_input_directions",
        scanned.map(() => Number(backwards)),
      ),
      describeAttribute("scan_output_directions", [Number(backwards)]),
    ];
    const output = this.#newNames("Scan", results.length);
    this.#nodes.push({ opType: "Scan", input: [...initial, ...scanned], output, attribute });
    return output;
  }

  /** In the new shape, 0 keeps a size and -1 takes the rest. */
  reshape(x: string, shape: number[]): string {
    return this.node("Reshape", [x, this.integers(shape)]);
  }

  cast(x: string, type: ElementType): string {
    return this.node("Cast", [x], { to: elementTypes[type] });
  }

  transpose(x: string, perm: number[]): string {
    return this.node("Transpose", [x], { perm });
  }

  /** What no output needs is left out. */
  toBytes(name: string): Uint8Array {
    const needed = new Set(this.#outputs.map((output) => output.name));
    const node = [];
    for (const candidate of this.#nodes.toReversed()) {
      if (!candidate.output!.some((value) => needed.has(value))) continue;
      node.unshift(candidate);
      const inner = candidate.attribute!.flatMap(({ g }) => g?.node ?? []);
      for (const { input } of [candidate, ...inner]) for (const value of input!) needed.add(value);
    }
    const initializer = [...this.#constants.values()].filter((constant) => needed.has(constant.name));
    const graph = { name, node, initializer, input: this.#inputs, output: this.#outputs };
    const opsetImport = OPERATOR_SETS.filter((set) => this.#nodes.some(({ domain = "" }) => domain === set.domain));
    const model = { irVersion: IR_VERSION, producerName: "kunar", opsetImport, graph };
    return toBinary(ModelProtoSchema, create(ModelProtoSchema, model));
  }

  #newNames(prefix: string, count: number): string[] {
    const serial = this.#recorded++;
    return Array.from({ length: count }, (_, index) => `${prefix}.${serial}.${index}`);
  }
}
