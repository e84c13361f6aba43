// Finds the words of a script without spaces: a dictionary's, and neighbours that occur together far more than by chance.
import { addCount } from "../add-count.ts";
import { type Lexicon, NO_WORD, type Script, totalOf } from "./lexicon.ts";

export interface LearningSettings {
  /** The lowest normalised pointwise mutual information at which two neighbours become one word. */
  threshold: number;
  minCount: number;
}

/** Each round may double a word's length. */
const ROUNDS = 2;

/** A dictionary's word counts as this share of the text besides what is seen, so that it wins over its parts. */
const LISTED_SHARE = 1e-4;

/** A clause that is repeated counts once, so that set phrases do not become words. */
const distinctRuns = (texts: readonly string[], { runs }: Script) => [
  ...new Set(texts.flatMap((text) => text.match(runs) ?? [])),
];

export function learnLexicon(
  script: Script,
  texts: readonly string[],
  entries: readonly string[],
  settings: LearningSettings,
): { lexicon: Lexicon; listed: number } {
  const runs = distinctRuns(texts, script);
  const listed = new Set(distinctRuns(entries, script).flatMap(script.wordsOfEntry));
  let lexicon = script.firstCounts(runs);
  const addListed = (words: number) => {
    for (const word of listed) addCount(lexicon, word, Math.max(1, Math.round(LISTED_SHARE * words)));
  };
  addListed(totalOf(lexicon) || runs.reduce((sum, { length }) => sum + length, 0));
  for (let round = 0; round <= ROUNDS && runs.length > 0; round++) {
    const { words, text } = readAll(runs, script.reader(lexicon));
    const counts = new Float64Array(words.length);
    for (const word of text) if (word !== GAP) counts[word]!++;
    lexicon = new Map(words.map((word, number) => [word, counts[number]!]));
    const total = totalOf(lexicon);
    lexicon.delete(NO_WORD);
    addListed(total);
    if (round === ROUNDS) break;
    for (const [left, right, count] of countPairs(text, words.length, settings.minCount)) {
      const association = Math.log((count * total) / (counts[left]! * counts[right]!)) / Math.log(total / count);
      if (association < settings.threshold || words[left] === NO_WORD || words[right] === NO_WORD) continue;
      const word = script.join(words[left]!, words[right]!);
      if (word !== undefined) addCount(lexicon, word, count);
    }
  }
  return { lexicon, listed: listed.size };
}

const GAP = -1;

/** The distinct words, and the text as their numbers, with a gap after each run. */
function readAll(runs: readonly string[], read: (run: string) => string[]) {
  const numbers = new Map<string, number>();
  const text: number[] = [];
  for (const run of runs) {
    for (const word of read(run)) {
      if (!numbers.has(word)) numbers.set(word, numbers.size);
      text.push(numbers.get(word)!);
    }
    text.push(GAP);
  }
  return { words: [...numbers.keys()], text };
}

/** Sorting the pairs takes far less memory than a map of them. */
function* countPairs(text: number[], words: number, minCount: number): Generator<[number, number, number]> {
  const pairs = new Float64Array(text.length);
  let length = 0;
  for (let at = 1; at < text.length; at++) {
    if (text[at - 1] !== GAP && text[at] !== GAP) pairs[length++] = text[at - 1]! * words + text[at]!;
  }
  pairs.subarray(0, length).sort();
  for (let start = 0, end = 0; start < length; start = end) {
    while (end < length && pairs[end] === pairs[start]) end++;
    if (end - start >= minCount) yield [Math.floor(pairs[start]! / words), pairs[start]! % words, end - start];
  }
}
