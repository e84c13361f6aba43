// How a graph stores a model's matrices, and multiplies by them.
import type { OnnxGraph } from "./onnx-graph.ts";
import type { StoredTensor } from "./safetensors.ts";

export type StoredWeights = ReadonlyMap<string, StoredTensor>;

export interface Product {
  /** [outputs, inputs] */
  weight: string;
  /** A value of the graph that lists the outputs to compute. By default all are. */
  outputs?: string;
  /** That list is an input, and not a constant. */
  varies?: boolean;
  /** A value of the graph, with a number for each output that is computed. */
  bias?: string;
  /** If `x` came out of a ReLU, what went into that. */
  beforeRelu?: string;
}

export class FloatWeights {
  protected readonly graph: OnnxGraph;
  readonly stored: StoredWeights;

  constructor(graph: OnnxGraph, stored: StoredWeights) {
    this.graph = graph;
    this.stored = stored;
  }

  /** A whole weight in fp32, or the rows of it that a value of the graph lists. */
  floats(name: string, rows?: string): string {
    const { values, shape } = this.stored.get(name)!;
    return this.pick(this.graph.constant(name, values, shape), rows);
  }

  embeddings(table: string, ids: string): string {
    return this.floats(table, ids);
  }

  multiply(x: string, { weight, bias, outputs }: Product): string {
    return this.graph.node("Gemm", [x, this.floats(weight, outputs), ...(bias ? [bias] : [])], { transB: 1 });
  }

  protected pick(constant: string, rows?: string): string {
    return rows === undefined ? constant : this.graph.node("Gather", [constant, rows]);
  }
}

/**
 * Matrices in int8, with a scale for each output. A product's input gets a scale for each token. One scale for the
 * whole input would be a tenth faster, but a sentence's translation would then depend on the others in its batch.
 */
export class Int8Weights extends FloatWeights {
  readonly #matrices = new Map<string, ReturnType<typeof quantizeRows>>();

  override embeddings(table: string, ids: string): string {
    const { graph } = this;
    const [rows, scales] = this.#quantized(table, ids);
    return graph.node("DequantizeLinear", [rows, scales], { axis: 0 });
  }

  override multiply(x: string, { weight, bias, outputs, varies, beforeRelu }: Product): string {
    const { graph } = this;
    const [rows, weightScales] = this.#quantized(weight, outputs);
    // Rounding to bytes from 0 up does a ReLU's work. On x64 without VNNI, onnxruntime can keep products from
    // overflowing only if the weights are constant, so the inputs of others take seven bits.
    const [zero, steps] = beforeRelu ? [0, 255] : varies ? [64, 63] : [128, 127];
    const sizes = beforeRelu ?? graph.node("Abs", [x]);
    const largest = graph.node("ReduceMax", [sizes, graph.integers([1])], { keepdims: 0 });
    const positive = beforeRelu ? graph.node("Relu", [largest]) : largest;
    const scales = graph.node("Mul", [positive, graph.float(1 / steps)]);
    const zeroPoint = graph.constant(`zero ${zero}`, Uint8Array.of(zero), []);
    const zeroPoints = graph.node("Expand", [zeroPoint, graph.node("Shape", [scales])]);
    // A row of zeros has the scale 0, which makes its products 0 whatever it is rounded to.
    const bytes = graph.node("QuantizeLinear", [beforeRelu ?? x, scales, zeroPoints], { axis: 0 });
    const inputs = [bytes, graph.transpose(rows, [1, 0]), graph.reshape(scales, [-1, 1]), weightScales, zeroPoint];
    const product = graph.node("com.microsoft:MatMulIntegerToFloat", inputs);
    return bias === undefined ? product : graph.node("Add", [product, bias]);
  }

  #quantized(name: string, rows?: string): [rows: string, scales: string] {
    const { values, shape } = this.stored.get(name)!;
    if (!this.#matrices.has(name)) this.#matrices.set(name, quantizeRows(values, shape[1]!));
    const { bytes, scales } = this.#matrices.get(name)!;
    return [
      this.pick(this.graph.constant(name, bytes, shape), rows),
      this.pick(this.graph.constant(`${name} scales`, scales, [scales.length]), rows),
    ];
  }
}

/** Each row's largest value becomes 127 or -127. */
export function quantizeRows(values: Float32Array, width: number): { bytes: Int8Array; scales: Float32Array } {
  const bytes = new Int8Array(values.length);
  const scales = new Float32Array(values.length / width);
  for (let row = 0; row < scales.length; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let largest = 0;
    for (let index = start; index < end; index++) largest = Math.max(largest, Math.abs(values[index]!));
    scales[row] = largest / 127;
    const factor = largest > 0 ? 127 / largest : 0;
    for (let index = start; index < end; index++) bytes[index] = Math.floor(values[index]! * factor + 0.5);
  }
  return { bytes, scales };
}
