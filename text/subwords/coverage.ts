import { describeCharacter } from "../characters.ts";
import type { Tokenizer } from "./tokenizer.ts";

export interface Coverage {
  /** The share of the text's characters, spaces aside, that have a piece. */
  covered: number;
  /** The characters that have none, the commonest first. */
  newLetters: { letter: string; count: number }[];
  /** For each stretch between spaces, a new letter counting as one piece. */
  piecesPerWord: number;
}

/** Measures how well a vocabulary that was learnt elsewhere suits a text. */
export class CoverageMeter {
  readonly #tokenizer: Tokenizer;
  readonly #counts = new Map<string, number>();
  #words = 0;
  #pieces = 0;

  constructor(tokenizer: Tokenizer) {
    this.#tokenizer = tokenizer;
  }

  add(text: string): void {
    if (text === "") return;
    this.#pieces += this.#tokenizer.encode(text).length;
    this.#words++;
    for (const part of this.#tokenizer.outsideTags(text)) {
      for (const character of part) {
        if (character === " ") this.#words++;
        else this.#counts.set(character, (this.#counts.get(character) ?? 0) + 1);
      }
    }
  }

  result(): Coverage {
    const all = Array.from(this.#counts, ([letter, count]) => ({ letter, count })).sort((a, b) => b.count - a.count);
    const newLetters = all.filter(({ letter }) => this.#tokenizer.missingCharacters(letter).length > 0);
    const total = (letters: typeof all) => letters.reduce((sum, { count }) => sum + count, 0);
    // They were spelt in bytes, and will have a piece each.
    const saved = newLetters.reduce((sum, { letter, count }) => sum + count * (Buffer.byteLength(letter) - 1), 0);
    return {
      covered: 1 - total(newLetters) / Math.max(1, total(all)),
      newLetters,
      piecesPerWord: (this.#pieces - saved) / Math.max(1, this.#words),
    };
  }
}

const LETTERS_SHOWN = 3;

export function describeCoverage({ covered, newLetters, piecesPerWord }: Coverage): string {
  // Rounded down, so that 100% means all.
  const text = `${Math.floor(1000 * covered) / 10}% of characters covered, ${piecesPerWord.toFixed(1)} pieces a word`;
  if (newLetters.length === 0) return text;
  const shown = newLetters.slice(0, LETTERS_SHOWN).map(({ letter }) => describeCharacter(letter));
  const more = newLetters.length - shown.length;
  return `${text}, new letters ${shown.join(" ")}${more > 0 ? ` and ${more} more` : ""}`;
}
