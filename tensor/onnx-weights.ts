// How a graph stores a model's matrices, and multiplies by them.
import type { OnnxGraph } from "./onnx-graph.ts";
import type { StoredTensor } from "./safetensors.ts";

export type StoredWeights = ReadonlyMap<string, StoredTensor>;

export interface Product {
  /** [outputs, inputs] */
  weight: string;
  bias?: string;
  /** A value of the graph that lists the outputs to compute. By default all are. */
  outputs?: string;
  /** No input is below zero. */
  rectified?: boolean;
}

export class FloatWeights {
  protected readonly graph: OnnxGraph;
  protected readonly stored: StoredWeights;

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
    const weights = [weight, bias].flatMap((name) => (name === undefined ? [] : this.floats(name, outputs)));
    return this.graph.node("Gemm", [x, ...weights], { transB: 1 });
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
  override embeddings(table: string, ids: string): string {
    const { graph } = this;
    const [rows, scales] = this.#quantized(table, ids);
    return graph.node("DequantizeLinear", [rows, scales], { axis: 0 });
  }

  override multiply(x: string, { weight, bias, outputs, rectified }: Product): string {
    const { graph } = this;
    const [rows, weightScales] = this.#quantized(weight, outputs);
    const sizes = rectified ? x : graph.node("Abs", [x]);
    const largest = graph.node("ReduceMax", [sizes, graph.integers([1])], { keepdims: 0 });
    const scales = graph.node("Mul", [largest, graph.float(rectified ? 1 / 255 : 1 / 127)]);
    const zero = graph.constant(rectified ? "zero 0" : "zero 128", Uint8Array.of(rectified ? 0 : 128), []);
    const zeros = graph.node("Expand", [zero, graph.node("Shape", [scales])]);
    // A row of zeros has the scale 0, which makes its products 0 whatever it is rounded to.
    const bytes = graph.node("QuantizeLinear", [x, scales, zeros], { axis: 0 });
    const inputs = [bytes, graph.transpose(rows, [1, 0]), graph.reshape(scales, [-1, 1]), weightScales, zero];
    const product = graph.node("com.microsoft:MatMulIntegerToFloat", inputs);
    return bias === undefined ? product : graph.node("Add", [product, this.floats(bias, outputs)]);
  }

  #quantized(name: string, rows?: string): [rows: string, scales: string] {
    const { values, shape } = this.stored.get(name)!;
    const { bytes, scales } = quantizeRows(values, shape[1]!);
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
