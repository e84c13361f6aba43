import { addCount } from "../add-count.ts";
import { describeCharacter } from "../characters.ts";
import { type Tokenizer, UNKNOWN_ID } from "./tokenizer.ts";

export interface Coverage {
  /** The share of the text's characters, spaces aside, that have a piece. */
  covered: number;
  /** The characters that have none, the commonest first. */
  newLetters: { letter: string; count: number }[];
  /** For each stretch between spaces, a new letter counting as one piece. */
  piecesPerWord: number;
  /** Only for a vocabulary of whole words: the share of the text's words and signs that it has. */
  knownWords?: number;
}

/** Measures how well a vocabulary that was learnt elsewhere suits a text. */
export class CoverageMeter {
  readonly #tokenizer: Tokenizer;
  readonly #counts = new Map<string, number>();
  #words = 0;
  #pieces = 0;
  #unknown = 0;

  constructor(tokenizer: Tokenizer) {
    this.#tokenizer = tokenizer;
  }

  add(text: string): void {
    if (text === "") return;
    const ids = this.#tokenizer.encode(text);
    this.#pieces += ids.length;
    for (const id of ids) if (id === UNKNOWN_ID) this.#unknown++;
    this.#words++;
    for (const part of this.#tokenizer.outsideTags(this.#tokenizer.normalize(text))) {
      for (const character of part) {
        if (character === " ") this.#words++;
        else addCount(this.#counts, character);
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
      ...(this.#tokenizer.rules.wholeWords && { knownWords: 1 - this.#unknown / Math.max(1, this.#pieces) }),
    };
  }
}

const LETTERS_SHOWN = 3;

/** Rounded down, so that 100% means all. */
const percent = (share: number) => `${Math.floor(1000 * share) / 10}%`;

export function describeCoverage({ covered, newLetters, piecesPerWord, knownWords }: Coverage): string {
  if (knownWords !== undefined) return `${percent(knownWords)} of words known`;
  const text = `${percent(covered)} of characters covered, ${piecesPerWord.toFixed(1)} pieces a word`;
  if (newLetters.length === 0) return text;
  const shown = newLetters.slice(0, LETTERS_SHOWN).map(({ letter }) => describeCharacter(letter));
  const more = newLetters.length - shown.length;
  return `${text}, new letters ${shown.join(" ")}${more > 0 ? ` and ${more} more` : ""}`;
}
