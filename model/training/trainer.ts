import { setImmediate } from "node:timers/promises";
import { UserError } from "../../plan/errors.ts";
import type { Training } from "../../plan/training.ts";
import type { Example } from "../batch.ts";
import {
  adoptCheckpoint,
  bestIn,
  type Checkpoint,
  isIntact,
  latestIn,
  listCheckpoints,
  removeCheckpoint,
  saveCheckpoint,
  type TrainingState,
} from "./checkpoints.ts";
import { bestOf, convergedAt, type Validation } from "./early-stopping.ts";
import type { Learner } from "./learner.ts";
import { MixedStream, type TrainingData } from "./mixed-stream.ts";
import { learnerFiles, loadLearner } from "./snapshot.ts";
import { Speedometer, type TrainingProgress } from "./speedometer.ts";
import type { DevScores } from "./validation.ts";

export type TrainingEvent =
  | { type: "resumed"; update: number; hardwareBefore: string }
  | { type: "damaged"; update: number }
  | { type: "checkpoint"; update: number }
  | ({ type: "validation"; best: boolean } & Validation);

export interface TrainingJob {
  /** With its initial weights, which a checkpoint replaces. */
  learner: Learner;
  training: Training;
  data: TrainingData;
  validate(): Promise<DevScores>;
  checkpoints: { own: string; earlier: string[] };
  /** Whether updates go on while a checkpoint is written. That pays where they do not need the cores. */
  savesInBackground: boolean;
  hardware: string;
  signal: AbortSignal;
  onProgress(progress: TrainingProgress): void;
  onEvent(event: TrainingEvent): void;
}

export interface TrainingResult {
  updates: number;
  converged: boolean;
  validations: Validation[];
  best: Validation;
  /** In this attempt. */
  tokensPerSecond: number;
}

/** Trains until patience or the step limit runs out, and leaves the learner as it was at its best validation. */
export async function runTraining(job: TrainingJob): Promise<TrainingResult> {
  const trainer = new Trainer(job);
  try {
    return await trainer.run();
  } finally {
    await trainer.saving;
  }
}

class Trainer {
  /** The checkpoint that is being written, if any. */
  saving?: Promise<void>;
  readonly #job: TrainingJob;
  #state: TrainingState;
  /** Newest first. The older one is there in case the newer is damaged. */
  #saved: Checkpoint[] = [];
  #savedAt = performance.now();

  constructor(job: TrainingJob) {
    const { training, hardware } = job;
    const limits = `${training.maxSteps} ${training.patience}`;
    this.#job = job;
    this.#state = { update: 0, positions: [], loss: { sum: 0, tokens: 0 }, validations: [], hardware, limits };
  }

  async run(): Promise<TrainingResult> {
    const { learner, training, data, signal } = this.#job;
    await this.#resume();
    const state = this.#state;
    const stream = new MixedStream(data, training, state.positions);
    const speedometer = new Speedometer(state.update, training.maxSteps, state.loss.sum);
    let converged = convergedAt(state.validations, training) !== undefined;

    while (!converged && state.update < training.maxSteps) {
      const batches: Example[][] = [];
      while (batches.length < training.accumulate) batches.push(await stream.next());
      const tokens = learner.update(batches);
      state.update++;
      state.positions = stream.positions;
      state.loss.tokens += tokens;

      if (speedometer.count(tokens)) this.#job.onProgress(speedometer.read(state.update, this.#finiteLossSum()));
      await setImmediate();

      if (state.update % training.validateEvery === 0) {
        const isBest = await speedometer.pause(this.#finiteLossSum(), () => this.#validate());
        converged = convergedAt(state.validations, training) !== undefined;
        await this.#save(isBest);
      } else if (signal.aborted || state.update === training.maxSteps || this.#checkpointIsDue()) {
        await this.#save(false);
      }
      signal.throwIfAborted();
    }
    await this.saving;
    const { tokensPerSecond } = speedometer;
    return { ...(await this.#finish()), converged, tokensPerSecond };
  }

  async #resume(): Promise<void> {
    const { learner, training, checkpoints, onEvent } = this.#job;
    // One made under wider limits will do, unless this training would have stopped before it.
    const usable = listCheckpoints(checkpoints.earlier).filter(
      ({ state }) => state.update <= Math.min(training.maxSteps, convergedAt(state.validations, training) ?? Infinity),
    );
    for (const checkpoint of usable) {
      const { update, hardware: hardwareBefore } = checkpoint.state;
      if (!isIntact(checkpoint)) {
        onEvent({ type: "damaged", update });
        continue;
      }
      this.#state = { ...checkpoint.state, hardware: this.#state.hardware, limits: this.#state.limits };
      this.#saved = [await adoptCheckpoint(checkpoints.own, checkpoint, this.#state)];
      loadLearner(latestIn(this.#saved[0]!), learner);
      learner.lossSum = this.#state.loss.sum;
      onEvent({ type: "resumed", update, hardwareBefore });
      return;
    }
  }

  /** Says whether this is the best validation so far. */
  async #validate(): Promise<boolean> {
    const { learner, training, validate, onEvent } = this.#job;
    const { update, positions, loss, validations } = this.#state;
    const trainingLoss = this.#finiteLossSum() / loss.tokens;
    if (!learner.weightsAreFinite()) throw this.#divergence();
    const validation = {
      update,
      epoch: positions[0]!.epoch,
      learningRate: learner.rate,
      trainingLoss,
      ...(await validate()),
    };
    if (Number.isNaN(validation.perplexity)) throw this.#divergence();
    validations.push(validation);
    learner.lossSum = loss.tokens = 0;
    const best = bestOf(validations, training.stopOn) === validation;
    onEvent({ type: "validation", best, ...validation });
    return best;
  }

  #checkpointIsDue(): boolean {
    return performance.now() - this.#savedAt >= 1000 * this.#job.training.checkpointSeconds;
  }

  async #save(isBest: boolean): Promise<void> {
    const { learner, checkpoints, savesInBackground, onEvent } = this.#job;
    await this.saving;
    const state = this.#state;
    state.loss.sum = this.#finiteLossSum();
    if (!learner.weightsAreFinite()) throw this.#divergence();
    this.#savedAt = performance.now();
    const written = saveCheckpoint(checkpoints.own, learnerFiles(learner), state, isBest ? "now" : this.#saved[0]);
    this.saving = written.then((checkpoint) => {
      this.#saved.unshift(checkpoint);
      this.#savedAt = performance.now();
      this.#prune(2);
      onEvent({ type: "checkpoint", update: checkpoint.state.update });
    });
    // A failure in the background shows when it is next waited for.
    if (savesInBackground) this.saving.catch(() => {});
    else await this.saving;
  }

  /** Checkpoints made under other limits are left to the trainings that have those limits. */
  #prune(count: number): void {
    const { update, limits } = this.#state;
    const overtaken = listCheckpoints(this.#job.checkpoints.earlier).filter(
      ({ state }) => state.limits === limits && state.update <= update,
    );
    for (const checkpoint of [...this.#saved.splice(count), ...overtaken]) removeCheckpoint(checkpoint);
  }

  async #finish() {
    const { update, validations } = this.#state;
    // This validation is in no checkpoint, since a training with a higher limit would not make it.
    if (validations.at(-1)?.update !== update) await this.#validate();
    const best = bestOf(validations, this.#job.training.stopOn)!;
    if (best.update !== update) loadLearner(bestIn(this.#saved[0]!), this.#job.learner);
    this.#prune(1);
    return { updates: update, validations, best };
  }

  #finiteLossSum(): number {
    const sum = this.#job.learner.lossSum;
    if (Number.isFinite(sum)) return sum;
    throw this.#divergence();
  }

  #divergence(): UserError {
    const [last] = this.#saved;
    const kept = last ? `The last good checkpoint, of update ${last.state.update}, is kept in ${last.folder}. ` : "";
    return new UserError(
      `the loss was no longer finite by update ${this.#state.update}. ${kept}` +
        'Lower "learningRate", lengthen "warmup" or set "clipNorm".',
    );
  }
}
