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
const OPSET = 18n;

type ValueInfo = MessageInitShape<typeof ValueInfoProtoSchema>;
type Constant = MessageInitShape<typeof TensorProtoSchema>;
type ElementType = "float" | "integer";
type Attribute = number | number[] | { float: number };

/** A size, or a name for one that varies. */
export type Dimension = number | string;

const dataTypes = { float: TensorProto_DataType.FLOAT, integer: TensorProto_DataType.INT64 };

function describeValue(name: string, type: ElementType, dimensions: Dimension[]): ValueInfo {
  const dim = dimensions.map((size) =>
    typeof size === "number"
      ? { value: { case: "dimValue" as const, value: BigInt(size) } }
      : { value: { case: "dimParam" as const, value: size } },
  );
  return {
    name,
    type: { value: { case: "tensorType" as const, value: { elemType: dataTypes[type], shape: { dim } } } },
  };
}

function describeAttribute(name: string, value: Attribute) {
  const { INT, INTS, FLOAT } = AttributeProto_AttributeType;
  if (typeof value === "number") return { name, type: INT, i: BigInt(value) };
  return Array.isArray(value) ? { name, type: INTS, ints: value.map(BigInt) } : { name, type: FLOAT, f: value.float };
}

function describeConstant(name: string, values: Float32Array | BigInt64Array, shape: number[]): Constant {
  const dataType = values instanceof Float32Array ? dataTypes.float : dataTypes.integer;
  const rawData = new Uint8Array(values.buffer as ArrayBuffer, values.byteOffset, values.byteLength);
  return { name, dataType, dims: shape.map(BigInt), rawData };
}

/** An ONNX graph in the making. Its values are known by name. */
export class OnnxGraph {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #constants = new Map<string, Constant>();
  readonly #inputs: ValueInfo[] = [];
  readonly #outputs: ValueInfo[] = [];

  input(name: string, type: ElementType, dimensions: Dimension[]): string {
    this.#inputs.push(describeValue(name, type, dimensions));
    return name;
  }

  output(name: string, value: string, dimensions: Dimension[]): void {
    this.#nodes.push({ opType: "Identity", input: [value], output: [name], attribute: [] });
    this.#outputs.push(describeValue(name, "float", dimensions));
  }

  /** A name stands for one value, which is stored once however often it is asked for. */
  constant(name: string, values: Float32Array | BigInt64Array, shape: number[]): string {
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

  node(opType: string, input: string[], attributes: Record<string, Attribute> = {}): string {
    const name = `${opType}.${this.#nodes.length}`;
    const attribute = Object.entries(attributes).map(([key, value]) => describeAttribute(key, value));
    this.#nodes.push({ opType, input, output: [name], attribute });
    return name;
  }

  toBytes(name: string): Uint8Array {
    const initializer = [...this.#constants.values()];
    const graph = { name, node: this.#nodes, initializer, input: this.#inputs, output: this.#outputs };
    const model = { irVersion: IR_VERSION, producerName: "kunar", opsetImport: [{ version: OPSET }], graph };
    return toBinary(ModelProtoSchema, create(ModelProtoSchema, model));
  }
}
