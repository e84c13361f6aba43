// The matrix products of a linear layer, each by the fastest route for its placement.
import * as aten from "./aten.ts";
import { DType, type Tensor } from "./bridge.ts";
import type { Placement } from "./host.ts";
import type { Activation } from "./operations.ts";

export interface Products {
  /** `x` times the transpose of `weight`. */
  forward(x: Tensor, weight: Tensor, bias?: Tensor, activation?: Activation): Tensor;
  /** `weight` in the form in which `forward` uses it fastest, on few rows. */
  prepare(weight: Tensor): Tensor;
  inputGradient(gradient: Tensor, weight: Tensor): Tensor;
  weightGradient(gradient: Tensor, x: Tensor): Tensor;
}

const transposed = (matrix: Tensor) => aten.transpose(matrix, 0, 1);

const activations = { relu: aten.relu_, tanh: aten.tanh_ };

const portable: Products = {
  forward(x, weight, bias, activation) {
    const output = aten.linear(x, weight, bias);
    return activation ? activations[activation](output) : output;
  },
  prepare: (weight) => weight,
  inputGradient: (gradient, weight) => aten.matmul(gradient, weight),
  weightGradient: (gradient, x) => aten.matmul(transposed(gradient), x),
};

const fusedForward: Products["forward"] = (x, weight, bias, activation) =>
  aten.oneDnnLinear(x, weight, bias, activation ?? "none", [], "");

/** Otherwise oneDNN lays a weight out anew in each call. */
const prepare: Products["prepare"] = (weight) => aten.oneDnnPrepack(weight, 32);

/** libtorch sends fp32 products to MKL, which on AMD processors is half as fast as oneDNN. */
const oneDnn: Products = {
  forward: fusedForward,
  prepare,
  inputGradient: (gradient, weight) => fusedForward(gradient, transposed(weight)),
  weightGradient: (gradient, x) => fusedForward(transposed(gradient), transposed(x)),
};

export function productsFor({ device, dtype }: Placement): Products {
  if (device !== "cpu" || process.arch !== "x64" || !aten.hasOneDnn()) return portable;
  if (dtype === DType.float32) return oneDnn;
  return dtype === DType.bfloat16 && aten.oneDnnHasBfloat16()
    ? { ...portable, forward: fusedForward, prepare }
    : portable;
}
