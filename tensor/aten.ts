// The operators of libtorch that Kunar uses, under their own names. One that ends in "_" changes its first argument.
import type { DType, Tensor } from "./bridge.ts";
import { findOperator, operator } from "./operator.ts";

type Shape = readonly number[];
type Placement = [dtype: DType, layout: undefined, device: string];
type Triple = [Tensor, Tensor, Tensor];

export const hasOneDnn = () => findOperator("mkldnn::_linear_pointwise") !== undefined;
export const oneDnnHasBfloat16 = operator<[], boolean>("mkldnn::_is_mkldnn_bf16_supported");

// Making and converting
export const empty = operator<[shape: Shape, ...Placement, pinned?: boolean]>("empty.memory_format");
export const zeros = operator<[shape: Shape, ...Placement]>("zeros");
export const full = operator<[shape: Shape, value: number, ...Placement]>("full");
export const arange = operator<[end: number, ...Placement]>("arange");
export const to = operator<[x: Tensor, dtype: DType]>("to.dtype");
export const toDevice = operator<[x: Tensor, device: string, dtype: DType, nonBlocking?: boolean]>("to.device");
export const copy_ = operator<[into: Tensor, from: Tensor]>("copy_");
export const fill_ = operator<[x: Tensor, value: number]>("fill_.Scalar");
export const uniform_ = operator<[x: Tensor, from: number, to: number]>("uniform_");
export const normal_ = operator<[x: Tensor, mean: number, deviation: number]>("normal_");
export const item = operator<[x: Tensor], number>("item");

// Views and rearrangements
export const alias = operator<[x: Tensor]>("alias");
export const view = operator<[x: Tensor, shape: Shape]>("view");
export const reshape = operator<[x: Tensor, shape: Shape]>("reshape");
export const transpose = operator<[x: Tensor, a: number, b: number]>("transpose.int");
export const narrow = operator<[x: Tensor, axis: number, start: number, length: number]>("narrow");
export const unbind = operator<[x: Tensor, axis: number], Tensor[]>("unbind.int");
export const chunk = operator<[x: Tensor, parts: number, axis: number], Tensor[]>("chunk");
export const split = operator<[x: Tensor, sizes: Shape, axis: number], Tensor[]>("split_with_sizes");
export const squeeze = operator<[x: Tensor, axis: number]>("squeeze.dim");
export const unsqueeze = operator<[x: Tensor, axis: number]>("unsqueeze");
export const contiguous = operator<[x: Tensor]>("contiguous");
export const cat = operator<[parts: Tensor[], axis: number]>("cat");
export const indexSelect = operator<[x: Tensor, axis: number, index: Tensor]>("index_select");
export const indexAdd_ = operator<[x: Tensor, axis: number, index: Tensor, rows: Tensor, scale?: number]>("index_add_");
export const gather = operator<[x: Tensor, axis: number, index: Tensor]>("gather");
export const take = operator<[x: Tensor, flatIndex: Tensor]>("take");
export const put_ = operator<[x: Tensor, flatIndex: Tensor, values: Tensor]>("put_");
export const expand = operator<[x: Tensor, shape: Shape]>("expand");
export const scatter_ = operator<[x: Tensor, axis: number, index: Tensor, values: Tensor]>("scatter_.src");
export const scatterValue = operator<[x: Tensor, axis: number, index: Tensor, value: number]>("scatter.value");
export const indexCopy_ = operator<[x: Tensor, axis: number, index: Tensor, rows: Tensor]>("index_copy_");
export const indexFill_ = operator<[x: Tensor, axis: number, index: Tensor, value: number]>("index_fill_.int_Scalar");
export const triu = operator<[x: Tensor, diagonal: number]>("triu");

// Element by element
export const add = operator<[a: Tensor, b: Tensor, scaleOfB?: number]>("add.Tensor");
export const add_ = operator<[a: Tensor, b: Tensor, scaleOfB?: number]>("add_.Tensor");
export const addScalar = operator<[x: Tensor, value: number]>("add.Scalar");
export const addScalar_ = operator<[x: Tensor, value: number]>("add_.Scalar");
export const subtractFrom = operator<[x: Tensor, value: number, scaleOfX: number]>("rsub.Scalar");
export const mul = operator<[a: Tensor, b: Tensor]>("mul.Tensor");
export const mul_ = operator<[a: Tensor, b: Tensor]>("mul_.Tensor");
export const div_ = operator<[a: Tensor, b: Tensor]>("div_.Tensor");
export const div = operator<[a: Tensor, b: Tensor]>("div.Tensor");
export const sqrt = operator<[x: Tensor]>("sqrt");
export const pow = operator<[x: Tensor, exponent: number]>("pow.Tensor_Scalar");
export const log1p = operator<[x: Tensor]>("log1p");
export const exp_ = operator<[x: Tensor]>("exp_");
export const addcmul_ = operator<[a: Tensor, b: Tensor, timesC: Tensor, scale: number]>("addcmul_");
export const mulScalar_ = operator<[x: Tensor, value: number]>("mul_.Scalar");
export const addcmul = operator<[a: Tensor, b: Tensor, timesC: Tensor]>("addcmul");
export const lerp_ = operator<[x: Tensor, towards: Tensor, share: number]>("lerp_.Scalar");
export const logAddExp = operator<[a: Tensor, b: Tensor]>("logaddexp");
export const reciprocal = operator<[x: Tensor]>("reciprocal");
export const clamp = operator<[x: Tensor, min: number | undefined, max?: number]>("clamp");
export const log = operator<[x: Tensor]>("log");
export const relu_ = operator<[x: Tensor]>("relu_");
export const tanh_ = operator<[x: Tensor]>("tanh_");
export const sigmoid_ = operator<[x: Tensor]>("sigmoid_");
export const silu = operator<[x: Tensor]>("silu");
export const gelu = operator<[x: Tensor]>("gelu");
export const siluBackward = operator<[gradient: Tensor, x: Tensor]>("silu_backward");
export const geluBackward = operator<[gradient: Tensor, x: Tensor]>("gelu_backward");
export const tanhBackward = operator<[gradient: Tensor, output: Tensor]>("tanh_backward");
export const sigmoidBackward = operator<[gradient: Tensor, output: Tensor]>("sigmoid_backward");
export const equal = operator<[a: Tensor, b: Tensor]>("eq.Tensor");
export const atLeast = operator<[x: Tensor, value: number]>("ge.Scalar");
export const thresholdBackward = operator<[gradient: Tensor, output: Tensor, threshold: number]>("threshold_backward");

// Reductions
export const sum = operator<[x: Tensor, dtype?: DType]>("sum");
export const sumAlong = operator<[x: Tensor, axes: Shape, keepAxes?: boolean, dtype?: DType]>("sum.dim_IntList");
export const maxAlong = operator<[x: Tensor, axes: Shape, keepAxes?: boolean]>("amax");
export const norm = operator<[x: Tensor]>("linalg_vector_norm");
export const normAlong = operator<[x: Tensor, order: 2, axes: Shape, keepAxes: boolean]>("linalg_vector_norm");
export const argmax = operator<[x: Tensor, axis: number]>("argmax");
export const topk = operator<[x: Tensor, count: number], [values: Tensor, indices: Tensor]>("topk");

// Products and layers
export const matmul = operator<[a: Tensor, b: Tensor]>("matmul");
export const matmulInto = operator<[a: Tensor, b: Tensor, into: Tensor]>("matmul.out");
export const bmm = operator<[a: Tensor, b: Tensor]>("bmm");
export const baddbmm = operator<[added: Tensor, a: Tensor, b: Tensor]>("baddbmm");
export const linear = operator<[x: Tensor, weight: Tensor, bias?: Tensor]>("linear");
export const oneDnnLinear =
  operator<
    [
      x: Tensor,
      weight: Tensor,
      bias: Tensor | undefined,
      activation: "none" | "relu" | "tanh",
      scalars: [],
      algorithm: "",
    ]
  >("mkldnn::_linear_pointwise");
export const oneDnnPrepack = operator<[weight: Tensor, usualRows: number]>("mkldnn::_reorder_linear_weight");
export const softmax = operator<[x: Tensor, axis: number, dtype?: DType]>("softmax.int");
export const softmaxInto = operator<[x: Tensor, axis: number, halfToFloat: false, into: Tensor]>("_softmax.out");
export const softmaxBackward =
  operator<[gradient: Tensor, output: Tensor, axis: number, dtype: DType]>("_softmax_backward_data");
export const logSoftmax = operator<[x: Tensor, axis: number, dtype?: DType]>("log_softmax.int");
export const layerNorm = operator<
  [x: Tensor, shape: Shape, weight: Tensor | undefined, bias: Tensor | undefined, epsilon: number],
  Triple
>("native_layer_norm");
export const layerNormBackward = operator<
  [
    gradient: Tensor,
    x: Tensor,
    shape: Shape,
    mean: Tensor,
    rstd: Tensor,
    weight: Tensor,
    bias: Tensor,
    for_: boolean[],
  ],
  Triple
>("native_layer_norm_backward");
export type FlashSettings = [
  queryStarts: Tensor,
  keyStarts: Tensor,
  longestQuery: number,
  longestKey: number,
  dropout: number,
  causal: boolean,
];
export const flashAttention = operator<
  [...queriesKeysValues: Triple, ...FlashSettings, debug: false],
  [output: Tensor, logSumExp: Tensor, randomState: Tensor, unused: Tensor]
>("_flash_attention_forward");
export const flashAttentionBackward = operator<
  [
    gradient: Tensor,
    ...queriesKeysValues: Triple,
    output: Tensor,
    logSumExp: Tensor,
    ...FlashSettings,
    randomState: Tensor,
    unused: Tensor,
  ],
  Triple
>("_flash_attention_backward");

// Optimising
export const checkAndUnscale_ = operator<[gradients: Tensor[], overflowed: Tensor, inverse: Tensor], unknown>(
  "_amp_foreach_non_finite_check_and_unscale_",
);
export const updateScale_ =
  operator<[factor: Tensor, streak: Tensor, overflowed: Tensor, growth: number, backoff: number, interval: number]>(
    "_amp_update_scale_",
  );
export const fusedAdamW_ = operator<
  [
    weights: Tensor[],
    gradients: Tensor[],
    firstMoments: Tensor[],
    secondMoments: Tensor[],
    largestSecondMoments: [],
    steps: Tensor[],
    rate: number,
    beta1: number,
    beta2: number,
    weightDecay: number,
    epsilon: number,
    amsgrad: false,
    maximize: false,
    gradientScale: undefined,
    skipIfOne: Tensor | undefined,
  ],
  unknown
>("_fused_adamw_");
