// One side of a corpus as word numbers: four bytes a word, so that its text can stream past.

export class Sentences {
  /** By number, in order of first use. */
  readonly words: string[] = [];
  /** How often each word occurs. */
  readonly counts: number[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly starts = [0];
  private tokens = new Int32Array(1024);

  get length(): number {
    return this.starts.length - 1;
  }

  add(words: readonly string[]): void {
    let end = this.starts.at(-1)!;
    if (end + words.length > this.tokens.length) {
      const larger = new Int32Array(2 * (end + words.length));
      larger.set(this.tokens);
      this.tokens = larger;
    }
    for (const word of words) {
      const number = this.numbers.get(word) ?? this.enrol(word);
      this.counts[number]!++;
      this.tokens[end++] = number;
    }
    this.starts.push(end);
  }

  at(sentence: number): Int32Array {
    return this.tokens.subarray(this.starts[sentence], this.starts[sentence + 1]);
  }

  /** -1 for a word that never occurred. */
  numberOf(word: string): number {
    return this.numbers.get(word) ?? -1;
  }

  private enrol(word: string): number {
    this.numbers.set(word, this.words.length);
    this.counts.push(0);
    return this.words.push(word) - 1;
  }
}
