export interface TrainingProgress {
  update: number;
  /** By target piece, over the last few seconds. */
  loss: number;
  /** Target tokens, without the time spent on validation. */
  tokensPerSecond: number;
  /** Until the step limit, validations included. */
  secondsLeft: number;
}

const READ_EVERY_MS = 1000;

/** How much of the earlier readings lives on in each new one. */
const MEMORY = 0.7;

/** Smoothed figures for people to watch. No output depends on them. */
export class Speedometer {
  readonly #started = performance.now();
  readonly #firstUpdate: number;
  readonly #lastUpdate: number;
  readonly #recent = { loss: 0, tokens: 0, milliseconds: 0 };
  #tokens = 0;
  #pausedFor = 0;
  #readAt = this.#started;
  #lossSumAtRead: number;

  constructor(firstUpdate: number, lastUpdate: number, lossSum: number) {
    this.#firstUpdate = firstUpdate;
    this.#lastUpdate = lastUpdate;
    this.#lossSumAtRead = lossSum;
  }

  /** Over all updates so far, with checkpoints and without validations. */
  get tokensPerSecond(): number {
    return (1000 * this.#tokens) / (performance.now() - this.#started - this.#pausedFor);
  }

  /** Says whether a reading is due. They are rare, because asking a GPU for the loss makes the host wait. */
  count(tokens: number): boolean {
    this.#tokens += tokens;
    this.#recent.tokens += tokens;
    return performance.now() - this.#readAt >= READ_EVERY_MS;
  }

  read(update: number, lossSum: number): TrainingProgress {
    const now = performance.now();
    const recent = this.#recent;
    recent.loss += lossSum - this.#lossSumAtRead;
    recent.milliseconds += now - this.#readAt;
    this.#lossSumAtRead = lossSum;
    this.#readAt = now;
    const progress = {
      update,
      loss: recent.loss / recent.tokens,
      tokensPerSecond: (1000 * recent.tokens) / recent.milliseconds,
      secondsLeft: (((now - this.#started) / 1000) * (this.#lastUpdate - update)) / (update - this.#firstUpdate),
    };
    for (const figure of ["loss", "tokens", "milliseconds"] as const) recent[figure] *= MEMORY;
    return progress;
  }

  /** Stops the clock for a validation, which also sets the loss's sum back to zero. */
  async pause<Result>(lossSum: number, validate: () => Promise<Result>): Promise<Result> {
    const before = performance.now();
    const result = await validate();
    const paused = performance.now() - before;
    this.#readAt += paused;
    this.#pausedFor += paused;
    this.#lossSumAtRead -= lossSum;
    return result;
  }
}
