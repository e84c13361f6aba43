import type { Training } from "../../plan/training.ts";
import * as aten from "../../tensor/aten.ts";
import { DType, isOutOfMemory, type Tensor } from "../../tensor/bridge.ts";
import { DropoutMasks } from "../../tensor/dropout.ts";
import type { Grid } from "../../tensor/grid.ts";
import type { Placement } from "../../tensor/host.ts";
import { canAttendPacked } from "../../tensor/packed-attention.ts";
import { free, kept, scope } from "../../tensor/scope.ts";
import { Tape } from "../../tensor/tape.ts";
import { TorchOperations } from "../../tensor/torch-operations.ts";
import { NamedTensors, Weights } from "../../tensor/weights.ts";
import { UNKNOWN_ID } from "../../text/subwords/tokenizer.ts";
import { type BatchTensors, countTargetTokens, type Example, type InputNoise, withBatch } from "../batch.ts";
import { type ModelShape, type Network, outputLayerOf, partOf } from "../network.ts";
import { networkOf, weightSpecs } from "../networks.ts";
import { Adam } from "./adam.ts";
import { smoothedGradient } from "./loss.ts";
import { LossScale } from "./loss-scale.ts";
import { Passes } from "./passes.ts";
import { rateAt } from "./schedule.ts";
import { vmfGradient } from "./vmf-loss.ts";

/** A model with its optimiser: everything that one update reads and changes. The caller must `free` it. */
export class Learner {
  readonly shape: ModelShape;
  readonly weights: Weights;
  /** What is validated and returned: the moving average if there is one, or else `weights`. Refresh it before use. */
  readonly published: Weights;
  readonly gradients: NamedTensors;
  readonly optimizer: Adam;
  readonly lossScale?: LossScale;
  readonly #training: Training;
  readonly #frozen: string[];
  readonly #passes: Passes;
  readonly #tape = new Tape();
  readonly #masks: DropoutMasks;
  readonly #ops: TorchOperations;
  readonly #model: Network<Tensor, Grid>;
  /** On the device, so that an update need not wait for its loss. */
  readonly #lossSum: Tensor;

  constructor(shape: ModelShape, training: Training, placement: Placement) {
    const specs = weightSpecs(shape);
    const { dropout, attentionDropout: attention, activationDropout: activation } = training;
    this.shape = shape;
    this.#training = training;
    this.weights = new Weights(specs, placement);
    this.published = training.averageOver > 0 ? new Weights(specs, placement) : this.weights;
    this.gradients = new NamedTensors(specs, placement.device);
    this.optimizer = new Adam(specs, placement.device);
    if (placement.dtype === DType.float16) this.lossScale = new LossScale(placement.device);
    const fixed = shape.outputDimensions ? Object.values(outputLayerOf(shape)) : [];
    this.#frozen = specs
      .map(({ name }) => name)
      .filter((name) => fixed.includes(name) || training.freeze.includes(partOf(name)));
    const padsNothing = shape.architecture !== "lstm" && canAttendPacked(placement, shape.width / shape.heads);
    this.#passes = new Passes(padsNothing, training.batchTokens);
    this.#masks = new DropoutMasks(training.seed, placement);
    this.#ops = new TorchOperations(this.weights, {
      tape: this.#tape,
      gradients: this.gradients,
      masks: this.#masks,
      rates: { embedding: dropout, residual: dropout, state: dropout, attention, activation, ...training.layerDrop },
    });
    this.#model = networkOf(this.#ops, shape);
    this.#lossSum = kept(() => aten.zeros([], DType.float64, undefined, placement.device));
  }

  /** The unsmoothed loss of all target tokens since it was last set. */
  get lossSum(): number {
    return aten.item(this.#lossSum);
  }

  set lossSum(value: number) {
    scope(() => void aten.fill_(this.#lossSum, value));
  }

  /** The learning rate of the latest update. */
  get rate(): number {
    return rateAt(this.optimizer.steps, this.#training, this.shape.width);
  }

  /** `fill` sets the weights to start from. */
  start(fill: (weights: NamedTensors) => void): void {
    fill(this.weights.master);
    this.weights.refresh();
    scope(() => void aten.copy_(this.published.master.flat, this.weights.master.flat));
  }

  /** Makes one update from the batches, and returns how many target tokens they held. */
  update(batches: readonly Example[][]): number {
    const { clipNorm } = this.#training;
    const { specs, flat } = this.gradients;
    const tokens = this.computeGradients(batches);
    const frozen = this.#frozen;
    const trained =
      frozen.length > 0 ? specs.map(({ name }) => name).filter((name) => !frozen.includes(name)) : undefined;
    scope(() => {
      for (const name of frozen) aten.fill_(this.gradients.get(name), 0);
    });
    if (clipNorm > 0) clip(flat, clipNorm);
    const rate = rateAt(this.optimizer.steps + 1, this.#training, this.shape.width);
    const settings = { ...this.#training, rate, skipIfOne: this.lossScale?.overflowed };
    this.optimizer.step(this.weights.master, this.gradients, settings, trained);
    this.weights.refresh();
    this.#updateAverage();
    return tokens;
  }

  /** Sets `gradients` to those of the loss per target token. */
  computeGradients(batches: readonly Example[][]): number {
    const tokens = countTargetTokens(batches.flat());
    let fitted = false;
    while (!fitted) fitted = this.#tryPasses(this.#passes.of(batches));
    this.lossScale?.unscale(this.gradients.flat);
    scope(() => void aten.mulScalar_(this.gradients.flat, 1 / tokens));
    return tokens;
  }

  weightsAreFinite(): boolean {
    return scope(() => Number.isFinite(aten.item(aten.sum(this.weights.master.flat))));
  }

  free(): void {
    for (const part of [this.weights, this.published, this.gradients, this.optimizer, this.#masks, this.#ops])
      part.free();
    this.lossScale?.free();
    free(this.#lossSum);
  }

  /** Says whether every pass fitted into memory. If not, nothing of the update has counted yet. */
  #tryPasses(passes: Example[][]): boolean {
    return scope(() => {
      aten.fill_(this.gradients.flat, 0);
      const lossSum = aten.addScalar(this.#lossSum, 0);
      for (const [index, examples] of passes.entries()) {
        this.#masks.startBatch(this.optimizer.steps, index);
        try {
          this.#addGradients(examples, lossSum);
        } catch (error) {
          if (!isOutOfMemory(error)) throw error;
          this.#passes.shrinkBelow(examples);
          return false;
        }
      }
      aten.copy_(this.#lossSum, lossSum);
      return true;
    });
  }

  #addGradients(examples: Example[], lossSum: Tensor): void {
    const { wordDropout } = this.#training;
    const { placement } = this.weights;
    const learn = ({ source, target, gold }: BatchTensors) => {
      const { output, gradient, loss } = this.#lossOf(this.#model.forward(source, target), gold);
      aten.add_(lossSum, loss);
      this.#tape.backward(output, gradient);
    };
    const dropWords: InputNoise = (ids, side) =>
      wordDropout[side] > 0 ? ids.map((id) => (this.#masks.drops(wordDropout[side]) ? UNKNOWN_ID : id)) : ids;
    try {
      withBatch(examples, placement, learn, dropWords);
    } finally {
      this.#tape.clear();
    }
  }

  #lossOf(states: Tensor, gold: Tensor): Record<"output" | "gradient" | "loss", Tensor> {
    const { master, placement } = this.weights;
    const factor = this.lossScale?.factor;
    if (this.shape.outputDimensions) {
      const vectors = aten.indexSelect(master.get(outputLayerOf(this.shape).weight), 0, gold);
      return { output: states, ...vmfGradient(states, vectors, placement.dtype, factor) };
    }
    const logits = this.#model.logits(states);
    return {
      output: logits,
      ...smoothedGradient(logits, gold, this.#training.labelSmoothing, placement.device, factor),
    };
  }

  #updateAverage(): void {
    if (this.published === this.weights) return;
    // Early on the span is a tenth of the updates so far, so that the first, poor weights are soon forgotten.
    const span = Math.min(this.#training.averageOver, 1 + this.optimizer.steps / 10);
    scope(() => void aten.lerp_(this.published.master.flat, this.weights.master.flat, 1 / span));
  }
}

function clip(gradients: Tensor, largestNorm: number): void {
  scope(() => {
    const factor = aten.mulScalar_(aten.reciprocal(aten.addScalar(aten.norm(gradients), 1e-6)), largestNorm);
    aten.mul_(gradients, aten.clamp(factor, undefined, 1));
  });
}
