/** Words with their weights. Only the ratios of the weights matter. */
export type Lexicon = ReadonlyMap<string, number>;

/** How a script's reader spells a particle, which joins nothing and is never listed. */
export const NO_WORD = "";

/** How the words of one script without spaces are found. A run is a stretch of its letters, without punctuation. */
export interface Script {
  /** Matches every run. */
  runs: RegExp;
  /** The lexicon's words in the runs of a dictionary's entry. */
  wordsOfEntry(run: string): string[];
  /** What is known before any statistics. */
  firstCounts(runs: readonly string[]): Map<string, number>;
  /** Cuts runs into words, as a lexicon spells them. */
  reader(lexicon: Lexicon): (run: string) => string[];
  /** The one word that two neighbours would make, if they may. */
  join(left: string, right: string): string | undefined;
}

export function totalOf(lexicon: Lexicon): number {
  let total = 0;
  for (const weight of lexicon.values()) total += weight;
  return total;
}
