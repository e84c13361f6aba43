// Attention between whole sentences. There are two ways to compute it, behind one type.
import type { Tensor } from "./bridge.ts";
import type { DropoutMasks } from "./dropout.ts";
import type { Grid } from "./grid.ts";

/** Packed rows that hold `parts` of the queries, keys and values side by side. */
export type AttentionInput = [packed: Tensor, layout: Grid, parts: number];

export interface AttentionRequest {
  /** Between them they hold the queries, the keys and the values, in that order. */
  inputs: AttentionInput[];
  heads: number;
  causal: boolean;
  dropout?: { rate: number; masks: DropoutMasks };
}

export interface AttentionResult {
  output: Tensor;
  /** The tensors that `backward` needs. It does not need the inputs' handles. */
  saved: unknown;
  /** The gradient of each input. */
  backward(gradient: Tensor): Tensor[];
}

export type AttentionKernel = (request: AttentionRequest) => AttentionResult;
