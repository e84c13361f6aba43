// Skip-gram with negative sampling (Mikolov et al. 2013), with the conventions of fastText (Bojanowski et al. 2017).
import { deriveSeed } from "../../tensor/random.ts";
import type { Parameters } from "./parameters.ts";
import { BLOCK_TOKENS, SENTENCE_END } from "./token-stream.ts";

export interface SkipGramSettings {
  window: number;
  negatives: number;
  subsample: number;
  seed: number;
}

/** The sigmoid is looked up between these scores, and is 0 or 1 beyond them. */
const LARGEST_SCORE = 8;
const STEPS_PER_UNIT = 64;
const SIGMOID = Float32Array.from({ length: 2 * LARGEST_SCORE * STEPS_PER_UNIT }, (_, step) => {
  return 1 / (1 + Math.exp(LARGEST_SCORE - (step + 0.5) / STEPS_PER_UNIT));
});

function sigmoid(score: number): number {
  if (score >= LARGEST_SCORE) return 1;
  return score > -LARGEST_SCORE ? SIGMOID[((score + LARGEST_SCORE) * STEPS_PER_UNIT) | 0]! : 0;
}

/** Each token stands in it as often as the square root of its count says. */
function noiseTable(counts: readonly number[]): Int32Array {
  const total = counts.reduce((sum, count) => sum + Math.sqrt(count), 0);
  const slotsPerUnit = Math.max(2 ** 14, 8 * counts.length) / total;
  const slots = counts.map((count) => Math.max(1, Math.round(Math.sqrt(count) * slotsPerUnit)));
  const table = new Int32Array(slots.reduce((sum, count) => sum + count, 0));
  let start = 0;
  for (const [token, count] of slots.entries()) {
    table.fill(token, start, start + count);
    start += count;
  }
  return table;
}

export class SkipGram {
  readonly #parameters: Parameters;
  readonly #window: number;
  readonly #keepChances: Float32Array;
  readonly #noise: Int32Array;
  readonly #sentence = new Int32Array(BLOCK_TOKENS);
  /** The addresses of one true context and its negatives, and their errors. */
  readonly #targets: Int32Array;
  readonly #errors: Float32Array;
  readonly #state: Int32Array;

  constructor(parameters: Parameters, counts: readonly number[], settings: SkipGramSettings) {
    const threshold = settings.subsample * counts.reduce((sum, count) => sum + count, 0) || Infinity;
    this.#parameters = parameters;
    this.#window = settings.window;
    this.#keepChances = Float32Array.from(counts, (count) => Math.sqrt(threshold / count) + threshold / count);
    this.#noise = noiseTable(counts);
    this.#targets = new Int32Array(1 + settings.negatives);
    this.#errors = new Float32Array(1 + settings.negatives);
    this.#state = Int32Array.of(deriveSeed(settings.seed, 1) | 1);
  }

  /** `tokenOf` turns a block's numbers into tokens, or into -1 for those that are left out. Returns the tokens met. */
  learnBlock(block: Int32Array, tokenOf: Int32Array, rate: number): number {
    let [length, met] = [0, 0];
    for (const number of block) {
      if (number === SENTENCE_END) {
        if (length > 1) for (let centre = 0; centre < length; centre++) this.#learnWindow(centre, length, rate);
        length = 0;
      } else if (tokenOf[number]! >= 0) {
        met++;
        if (this.#random() < this.#keepChances[tokenOf[number]!]!) this.#sentence[length++] = tokenOf[number]!;
      }
    }
    return met;
  }

  /** Every part of a token moves alike, so they are summed once for a window, and are moved once after it. */
  #learnWindow(centre: number, length: number, rate: number): void {
    const parameters = this.#parameters;
    const { rows, firstSpare: hidden } = parameters;
    const gradient = hidden + 1;
    const change = hidden + 2;
    const token = this.#sentence[centre]!;
    rows.clear(hidden);
    rows.clear(change);
    parameters.addVectorTo(hidden, token, 1);
    rows.add(change, hidden, -1);
    const reach = 1 + Math.floor(this.#random() * this.#window);
    const end = Math.min(length, centre + reach + 1);
    for (let place = Math.max(0, centre - reach); place < end; place++) {
      if (place === centre) continue;
      rows.clear(gradient);
      this.#learnPair(this.#sentence[place]!, rate);
      rows.add(hidden, gradient, 1);
    }
    rows.add(change, hidden, 1);
    parameters.move(token, change);
  }

  #learnPair(context: number, rate: number): void {
    const { rows, firstContext, firstSpare } = this.#parameters;
    const { rowBytes, kernels } = rows;
    const targets = this.#targets;
    const errors = this.#errors;
    const noise = this.#noise;
    const hidden = Math.imul(firstSpare, rowBytes);
    const gradient = (hidden + rowBytes) | 0;
    let count = 0;
    targets[count++] = Math.imul(firstContext + context, rowBytes);
    for (let draw = 1; draw < targets.length; draw++) {
      const negative = noise[(this.#random() * noise.length) | 0]!;
      if (negative !== context) targets[count++] = Math.imul(firstContext + negative, rowBytes);
    }
    // All the scores come first, so that the processor fetches their rows side by side.
    for (let index = 0; index < count; index++) errors[index] = kernels.dot(targets[index]!, hidden);
    for (let index = 0; index < count; index++) {
      kernels.exchange(targets[index]!, hidden, gradient, rate * ((index === 0 ? 1 : 0) - sigmoid(errors[index]!)));
    }
  }

  /** Xorshift, from 0 up to 1. It is called too often for `seededRandom`. */
  #random(): number {
    let state = this.#state[0]!;
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    this.#state[0] = state;
    return (state >>> 0) / 2 ** 32;
  }
}
