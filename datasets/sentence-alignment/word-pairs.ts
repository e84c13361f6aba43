// Which words translate which: guessed from spelling and dictionaries, and learnt from the pairs found so far.
import { addCount } from "../../text/add-count.ts";
import { Sentences } from "../word-alignment/sentences.ts";
import { WordAligner } from "../word-alignment/word-aligner.ts";
import { type Sides, type Span, stemmer } from "./side.ts";
import { type Guess, wordsAlike } from "./spelling.ts";

export interface TextPair {
  source: string;
  target: string;
}

/** What the user already has. */
export interface Knowledge {
  pairs?: readonly TextPair[];
  entries?: readonly TextPair[];
}

export interface Translation {
  target: number;
  /** The chance that the source word is translated by the target word, and the reverse. */
  forward: number;
  backward: number;
}

export interface WordPairs {
  /** By source word. */
  translations: Translation[][];
  /** How closely the two languages keep to one word order, as `WordAligner` measures it. */
  tension: number;
}

/** More would cost time, and add only rare words. */
export const mostPairsLearnt = 20_000;

function spreadOut<Item>(items: readonly Item[], most: number): readonly Item[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, index) => items[Math.floor((index * items.length) / most)]!);
}

/** A guess counts as much as seeing the word so many times. */
const guessWeight = 1.5;
const entryChance = 0.5;
const longestEntry = 3;

export class WordPairLearner {
  readonly #sides: Sides;
  readonly #given: [string[], string[]][];
  /** By `#key`. */
  readonly #guesses = new Map<number, Translation>();

  constructor(sides: Sides, { pairs = [], entries = [] }: Knowledge) {
    this.#sides = sides;
    const stemsOf = stemmer();
    const stemmed = ({ source, target }: TextPair): [string[], string[]] => [stemsOf(source), stemsOf(target)];
    this.#given = spreadOut(pairs, mostPairsLearnt).map(stemmed);
    const [source, target] = [sides.source.stems, sides.target.stems];
    for (const guess of wordsAlike(source, target)) this.#guess(guess);
    for (const [sources, targets] of entries.map(stemmed)) {
      if (Math.max(sources.length, targets.length) > longestEntry) continue;
      const chance = entryChance / Math.max(sources.length, targets.length);
      for (const from of sources)
        for (const to of targets) this.#guess([source.numberOf(from), target.numberOf(to), chance]);
    }
  }

  #key(source: number, target: number): number {
    return source * this.#sides.target.stems.words.length + target;
  }

  #guess([source, target, chance]: Guess): void {
    if (source < 0 || target < 0) return;
    // A common word cannot often be translated by a rare one.
    const ratio = this.#sides.target.stems.counts[target]! / this.#sides.source.stems.counts[source]!;
    const [forward, backward] = [chance * Math.min(1, ratio), chance * Math.min(1, 1 / ratio)];
    const key = this.#key(source, target);
    if (forward > (this.#guesses.get(key)?.forward ?? 0)) this.#guesses.set(key, { target, forward, backward });
  }

  learn(found: readonly Span[]): WordPairs {
    const { source, target } = this.#sides;
    const [sources, targets] = [new Sentences(), new Sentences()];
    for (const [from, to] of this.#given) {
      sources.add(from);
      targets.add(to);
    }
    for (const span of spreadOut(found, mostPairsLearnt)) {
      sources.add(source.stemsOf(span.sourceStart, span.sourceEnd));
      targets.add(target.stemsOf(span.targetStart, span.targetEnd));
    }
    const { links, tension } = this.#countLinks(sources, targets);
    const [sourceSeen, targetSeen] = [timesSeen(source.stems, sources), timesSeen(target.stems, targets)];

    const translations = source.stems.words.map((): Translation[] => []);
    for (const key of new Set([...this.#guesses.keys(), ...links.keys()])) {
      const [from, to] = [Math.floor(key / target.stems.words.length), key % target.stems.words.length];
      const [guess, count] = [this.#guesses.get(key), links.get(key) ?? 0];
      const chance = (guessed = 0, seen: number) =>
        (count + guessWeight * guessed) / (Math.max(count, seen - 1) + guessWeight);
      const [forward, backward] = [chance(guess?.forward, sourceSeen[from]!), chance(guess?.backward, targetSeen[to]!)];
      if (Math.max(forward, backward) > 0.02 && Math.min(forward, backward) > 0.003)
        translations[from]!.push({ target: to, forward, backward });
    }
    return { translations, tension };
  }

  /** Leaves out the first pair found that shows each link, so that a wrong pair cannot vouch for itself. */
  #countLinks(sources: Sentences, targets: Sentences) {
    const links = new Map<number, number>();
    if (sources.length === 0) return { links, tension: 0 };
    const aligner = new WordAligner(sources, targets, { iterations: 4 });
    const sourceWords = sources.words.map((word) => this.#sides.source.stems.numberOf(word));
    const targetWords = targets.words.map((word) => this.#sides.target.stems.numberOf(word));
    const firstSeenIn = new Map<number, number>();
    for (let pair = 0; pair < sources.length; pair++) {
      const [source, target] = [sources.at(pair), targets.at(pair)];
      for (const [row, column] of aligner.align(source, target)) {
        const [from, to] = [sourceWords[source[row]!]!, targetWords[target[column]!]!];
        if (from < 0 || to < 0) continue;
        const key = this.#key(from, to);
        if (!firstSeenIn.has(key)) firstSeenIn.set(key, pair);
        if (firstSeenIn.get(key) !== pair) addCount(links, key);
      }
    }
    return { links, tension: aligner.tension };
  }
}

const timesSeen = (all: Sentences, learnt: Sentences) =>
  all.words.map((word) => learnt.counts[learnt.numberOf(word)] ?? 0);
