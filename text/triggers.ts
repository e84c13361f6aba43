// Most rules change few texts. One quick pass over a text tells which of them might, so the rest need not run.

type Test = (character: string) => boolean;

/** A character that passes `at`, if there is no `after` or the character before it passes that. */
export interface Trigger {
  at: Test;
  after?: Test;
}

export const matches = (pattern: RegExp) => (character: string) => pattern.test(character);

/** For a rule that treats each character alone. */
export const changedBy = (rewrite: (text: string) => string): Trigger => ({
  at: (character) => rewrite(character) !== character,
});

/** Each trigger has a bit, in both halves of a unit's entry. The highest marks a unit that is not yet classified. */
const HALF = 16;
const UNCLASSIFIED = 1 << (HALF - 1);
const SPACE = 0x20;

export class TriggerScanner {
  /** For each group of triggers, the bits of a scan that belong to it. */
  readonly masks: readonly number[];
  readonly #triggers: readonly Trigger[];
  /** By UTF-16 unit. The low half has the triggers that it sets off, and the high half those that may follow it. */
  readonly #entries = new Int32Array(0x10000).fill(UNCLASSIFIED | (UNCLASSIFIED << HALF));

  constructor(groups: readonly (readonly Trigger[])[]) {
    this.#triggers = groups.flat();
    if (this.#triggers.length >= HALF) throw new Error("There are more triggers than bits.");
    let bit = 0;
    this.masks = groups.map((group) => group.reduce((mask) => mask | (1 << bit++), 0));
    this.#classify(SPACE);
  }

  /** The text is read with a space at each end. Any character beyond U+FFFF sets off all that need no `after`. */
  scan(text: string): number {
    const entries = this.#entries;
    let previous = entries[SPACE]!;
    let found = 0;
    for (let index = 0; index < text.length; index++) {
      const entry = entries[text.charCodeAt(index)]!;
      found |= entry & (previous >>> HALF);
      previous = entry;
    }
    if ((found & UNCLASSIFIED) === 0) return found | (entries[SPACE]! & (previous >>> HALF));
    for (let index = 0; index < text.length; index++) this.#classify(text.charCodeAt(index));
    return this.scan(text);
  }

  #classify(unit: number): void {
    if ((this.#entries[unit]! & UNCLASSIFIED) === 0) return;
    const character = String.fromCharCode(unit);
    let entry = UNCLASSIFIED << HALF;
    this.#triggers.forEach(({ at, after }, bit) => {
      if (character.isWellFormed() ? at(character) : !after) entry |= 1 << bit;
      if (!after || after(character)) entry |= 1 << (HALF + bit);
    });
    this.#entries[unit] = entry;
  }
}
