import { UserError } from "../../plan/errors.ts";
import { byLength, countTokens, cutIntoBatches, type Example, lengthOf } from "../batch.ts";

/** Past this a card gains nothing from a larger pass, and the logits alone take gigabytes. */
const MOST_MERGED_TOKENS = 32_768;

/** Fewer cells of padding cost less than a second pass does. */
const MOST_PADDING = 2000;

/** Attention pads to the longest sentence, and mixed corpora can put a few long ones among many short ones. */
function splitIfRagged(examples: Example[]): Example[][] {
  const lengths = examples.map(lengthOf);
  const longest = lengths.reduce((most, length) => Math.max(most, length));
  const padding = lengths.reduce((cells, length) => cells + longest - length, 0);
  const short = examples.filter((_, index) => lengths[index]! <= longest / 2);
  if (padding < MOST_PADDING || short.length < examples.length / 2) return [examples];
  return [examples.filter((_, index) => lengths[index]! > longest / 2), ...splitIfRagged(short)];
}

/** Decides in how many passes through the model an update's pairs go. Their summed gradient is the same either way. */
export class Passes {
  readonly #merges: boolean;
  #mostTokens: number;

  /** Merging saves a card launches, but mixes lengths, so it suits only attention that pads nothing. */
  constructor(merges: boolean, batchTokens: number) {
    this.#merges = merges;
    this.#mostTokens = merges ? Math.max(MOST_MERGED_TOKENS, batchTokens) : Infinity;
  }

  of(batches: readonly Example[][]): Example[][] {
    const groups = this.#merges ? [batches.flat().sort(byLength)] : batches.flatMap(splitIfRagged);
    return groups.flatMap((examples) => cutIntoBatches(examples, this.#mostTokens));
  }

  /** Call when memory ran out in this pass. All later ones are smaller. */
  shrinkBelow(pass: readonly Example[]): void {
    if (pass.length === 1) {
      throw new UserError(
        'memory ran out on a single pair. Choose a smaller model or vocabulary, or lower "maxLength".',
      );
    }
    this.#mostTokens = Math.ceil(0.6 * Math.max(countTokens(pass, "source"), countTokens(pass, "target")));
  }
}
