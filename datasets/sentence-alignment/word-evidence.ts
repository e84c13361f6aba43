// What their words say for linking two runs of sentences, as a log ratio against chance. A word counts for the link if
// a translation of it stands at a like place on the other side, the more so the rarer that is, and otherwise against.
import type { Side, Sides } from "./side.ts";
import type { WordPairs } from "./word-pairs.ts";

/** No word is always translated. */
const surest = 0.9;

/** One side's words, numbered straight through its sentences. */
class Words {
  /** By stem: what scales its translations' chances, to keep their sum under `surest`, over the chance of none. */
  readonly scale: Float64Array;
  /** By stem: one over its share of the text. */
  readonly rarity: Float64Array;
  /** By sentence: the log chance that no word before it has its translation. */
  readonly missingBefore: Float64Array;
  /** By word of the link being scored. */
  readonly support = new Float64Array(2048);

  constructor(side: Side, translated: Float64Array) {
    this.scale = translated.map((sum) => Math.min(1, surest / sum) / (1 - Math.min(sum, surest)));
    this.rarity = Float64Array.from(side.stems.counts, (count) => side.totalWords / count);
    const missing = translated.map((sum) => Math.log(1 - Math.min(sum, surest)));
    this.missingBefore = new Float64Array(side.length + 1);
    for (let sentence = 0; sentence < side.length; sentence++) {
      let sum = this.missingBefore[sentence]!;
      for (const stem of side.stems.at(sentence)) sum += missing[stem]!;
      this.missingBefore[sentence + 1] = sum;
    }
  }

  /** Clears the support. */
  total(start: number, end: number, words: number, weight: number): number {
    const { support } = this;
    let sum = this.missingBefore[end]! - this.missingBefore[start]!;
    let product = 1;
    for (let word = 0; word < words; word++) {
      product *= 1 + support[word]! * weight;
      support[word] = 0;
      if (product < 1e200) continue;
      sum += Math.log(product);
      product = 1;
    }
    return sum + Math.log(product);
  }
}

/** The words of one source sentence that have a translation in each of a run of target sentences. */
class Matches {
  firstTarget = 0;
  /** By target sentence: where its matches start. */
  starts: number[] = [];
  /** Four for each match: the source word, the target word, and the support that each gets. */
  values = new Float64Array(1024);
}

const rowsKept = 8;

export class WordEvidence {
  readonly #sides: Sides;
  readonly #pairs: WordPairs;
  readonly #source: Words;
  readonly #target: Words;
  readonly #rows = Array.from({ length: rowsKept }, () => new Matches());
  /** By target stem: the last of the present sentence's offers of it, from 1. */
  readonly #lastOffer: Int32Array;
  /** By the number of words in a link: how fast support falls with distance, and its mean over all places. */
  readonly #steepness = new Float64Array(4096);
  readonly #meanNearness = new Float64Array(4096);

  constructor(sides: Sides, pairs: WordPairs) {
    this.#sides = sides;
    this.#pairs = pairs;
    const forward = new Float64Array(sides.source.stems.words.length);
    const backward = new Float64Array(sides.target.stems.words.length);
    for (const [source, translations] of pairs.translations.entries()) {
      for (const translation of translations) {
        forward[source]! += translation.forward;
        backward[translation.target]! += translation.backward;
      }
    }
    this.#source = new Words(sides.source, forward);
    this.#target = new Words(sides.target, backward);
    this.#lastOffer = new Int32Array(backward.length);
    for (let words = 1; words < this.#steepness.length; words++) {
      const steepness = 0.2 * Math.max(pairs.tension, 3) * Math.sqrt(words);
      this.#steepness[words] = steepness;
      this.#meanNearness[words] = (2 * Math.atan(steepness)) / steepness - Math.log1p(steepness ** 2) / steepness ** 2;
    }
  }

  /** Must come before `score` for each source sentence in a link. Only the last few are kept. */
  prepare(sentence: number, targetStart: number, targetEnd: number): void {
    const { source, target } = this.#sides;
    const lastOffer = this.#lastOffer;
    const offers: number[] = [];
    const stems = source.stems.at(sentence);
    for (let place = 0; place < stems.length; place++) {
      const stem = stems[place]!;
      for (const { target: other, forward, backward } of this.#pairs.translations[stem]!) {
        const forSource = forward * this.#source.scale[stem]! * this.#target.rarity[other]!;
        const forTarget = backward * this.#target.scale[other]! * this.#source.rarity[stem]!;
        lastOffer[other] = offers.push(
          other,
          lastOffer[other]!,
          source.wordsBefore[sentence]! + place,
          forSource,
          forTarget,
        );
      }
    }

    const row = this.#rows[sentence % rowsKept]!;
    row.firstTarget = targetStart;
    row.starts = [0];
    let size = 0;
    for (let other = targetStart; other < targetEnd; other++) {
      const others = target.stems.at(other);
      for (let place = 0; place < others.length; place++) {
        for (let end = lastOffer[others[place]!]!; end > 0; end = offers[end - 4]!) {
          if (size === row.values.length) row.values = doubled(row.values);
          row.values[size++] = offers[end - 3]!;
          row.values[size++] = target.wordsBefore[other]! + place;
          row.values[size++] = offers[end - 2]!;
          row.values[size++] = offers[end - 1]!;
        }
      }
      row.starts.push(size);
    }
    for (let offer = 0; offer < offers.length; offer += 5) lastOffer[offers[offer]!] = 0;
  }

  score(sourceStart: number, sourceEnd: number, targetStart: number, targetEnd: number): number {
    const { source, target } = this.#sides;
    const firstSource = source.wordsBefore[sourceStart]!;
    const firstTarget = target.wordsBefore[targetStart]!;
    const sourceWords = source.wordsBefore[sourceEnd]! - firstSource;
    const targetWords = target.wordsBefore[targetEnd]! - firstTarget;
    if (sourceWords === 0 || targetWords === 0) return 0;
    const steepness = this.#steepness[sourceWords + targetWords]!;
    const perSource = steepness / sourceWords;
    const perTarget = steepness / targetWords;
    const sourceSupport = this.#source.support;
    const targetSupport = this.#target.support;
    for (let sentence = sourceStart; sentence < sourceEnd; sentence++) {
      const { starts, values, firstTarget: first } = this.#rows[sentence % rowsKept]!;
      for (let match = starts[targetStart - first]!, end = starts[targetEnd - first]!; match < end; match += 4) {
        const from = (values[match]! - firstSource) | 0;
        const to = (values[match + 1]! - firstTarget) | 0;
        const distance = (from + 0.5) * perSource - (to + 0.5) * perTarget;
        const nearness = 1 / (1 + distance * distance);
        sourceSupport[from]! += nearness * values[match + 2]!;
        targetSupport[to]! += nearness * values[match + 3]!;
      }
    }
    const mean = this.#meanNearness[sourceWords + targetWords]!;
    const forward = this.#source.total(sourceStart, sourceEnd, sourceWords, 1 / (mean * targetWords));
    const backward = this.#target.total(targetStart, targetEnd, targetWords, 1 / (mean * sourceWords));
    return (forward + backward) / 2;
  }
}

function doubled(values: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(2 * values.length);
  larger.set(values);
  return larger;
}
