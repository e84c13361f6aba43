// fast_align's model (Dyer et al. 2013): each word comes from one word of the other side, more likely one near the
// diagonal, or from none. The two directions are trained by agreement (Liang et al. 2006): a link counts by the product
// of its two posteriors. So they share one table, and a rare word cannot collect every word that lacks a translation.
import { PairTable } from "./pair-table.ts";
import type { Sentences } from "./sentences.ts";
import { growDiagFinalAnd, type Link } from "./symmetrize.ts";

/** Time and memory grow with the product of the lengths, so a pair with a longer side gets no links. */
export const longestSentence = 500;

const nullPrior = 0.08;
const greatestTension = 14;
/** Links that each word is taken to have with unseen words, so that a rare word's few links are not certain. */
const unseenLinks = 0.1;
/** Keeps every sum positive. */
const leastProbability = 1e-12;

/** What the model knows of one language, and its working space for one sentence. */
class Side {
  /** By word: its expected links. */
  readonly links: Float64Array;
  /** By word: the chance that it is the one to come from no word. */
  unlinked: Float64Array;
  nextUnlinked: Float64Array;

  // By position in the sentence.
  readonly place = new Float64Array(longestSentence);
  readonly rising = new Float64Array(longestSentence);
  readonly falling = new Float64Array(longestSentence);
  readonly perLink = new Float64Array(longestSentence);
  /** Of its closeness to each word of the other side. */
  readonly closenessSum = new Float64Array(longestSentence);
  /** The score of coming from no word, and the sum of all its scores. */
  readonly nullScore = new Float64Array(longestSentence);
  readonly scoreSum = new Float64Array(longestSentence);

  constructor({ counts }: Sentences) {
    this.links = new Float64Array(counts.length);
    this.unlinked = new Float64Array(counts.length);
    this.nextUnlinked = new Float64Array(counts.length);
  }

  begin(words: Int32Array, tension: number): void {
    for (let position = 0; position < words.length; position++) {
      this.place[position] = (position + 0.5) / words.length;
      this.rising[position] = Math.exp(tension * this.place[position]!);
      this.falling[position] = 1 / this.rising[position]!;
      this.perLink[position] = 1 / ((this.links[words[position]!] ?? 0) + unseenLinks);
      this.closenessSum[position] = 0;
      this.scoreSum[position] = 0;
    }
  }

  addNullScores(words: Int32Array): void {
    for (let position = 0; position < words.length; position++) {
      // The links' scores lack the prior's normalisation, so this one takes its inverse.
      const prior = (nullPrior / (1 - nullPrior)) * this.closenessSum[position]!;
      this.nullScore[position] = prior * ((this.unlinked[words[position]!] ?? 0) + leastProbability);
      this.scoreSum[position]! += this.nullScore[position]!;
    }
  }

  countUnlinked(words: Int32Array): void {
    for (let position = 0; position < words.length; position++) {
      this.nextUnlinked[words[position]!]! += this.nullScore[position]! / this.scoreSum[position]!;
    }
  }

  finishPass(): void {
    const total = this.nextUnlinked.reduce((sum, count) => sum + count, 0);
    this.unlinked = this.nextUnlinked.map((count) => count / (total || 1));
    this.nextUnlinked.fill(0);
  }
}

export interface AlignerOptions {
  iterations?: number;
  /** Hears the share of the work that is done. */
  onProgress?(share: number): void;
}

const fits = ({ length }: Int32Array) => length > 0 && length <= longestSentence;

export class WordAligner {
  /** How strongly links keep to the diagonal. It is learnt from 0: a higher start misleads where word orders differ. */
  tension = 0;
  private readonly table = new PairTable();
  private readonly source: Side;
  private readonly target: Side;
  // By cell of one sentence pair's grid, in which each source word has a row.
  private readonly slots = new Int32Array(longestSentence ** 2);
  private readonly closeness = new Float64Array(longestSentence ** 2);
  private readonly targetScores = new Float64Array(longestSentence ** 2);
  private readonly sourceScores = new Float64Array(longestSentence ** 2);
  /** Slope and curvature of the likelihood in the tension. */
  private slope = 0;
  private curvature = 0;

  /** Learns from the pairs by expectation maximisation. Nothing in it is random. */
  constructor(sources: Sentences, targets: Sentences, { iterations = 5, onProgress }: AlignerOptions = {}) {
    this.source = new Side(sources);
    this.target = new Side(targets);
    for (let pass = 0; pass < iterations; pass++) {
      for (let pair = 0; pair < sources.length; pair++) {
        if (pair % 1024 === 0) onProgress?.((pass + pair / sources.length) / iterations);
        const [source, target] = [sources.at(pair), targets.at(pair)];
        if (!fits(source) || !fits(target)) continue;
        this.score(source, target, pass === 0);
        this.countLinks(source, target);
      }
      this.finishPass();
    }
  }

  /** The chance that a source word is translated by a target word. */
  probability(source: number, target: number): number {
    return this.table.count(this.table.find(source, target)) / (this.source.links[source] || 1);
  }

  /** The links of any pair of sentences, in order. -1 stands for an unknown word. */
  align(source: Int32Array, target: Int32Array): Link[] {
    if (!fits(source) || !fits(target)) return [];
    this.score(source, target, false);
    const targetOf = new Int32Array(source.length).fill(-1);
    const sourceOf = new Int32Array(target.length).fill(-1);
    const bestForSource = this.source.nullScore;
    const bestForTarget = this.target.nullScore;
    for (let row = 0, cell = 0; row < source.length; row++) {
      for (let column = 0; column < target.length; column++, cell++) {
        if (this.sourceScores[cell]! > bestForSource[row]!) {
          bestForSource[row] = this.sourceScores[cell]!;
          targetOf[row] = column;
        }
        if (this.targetScores[cell]! > bestForTarget[column]!) {
          bestForTarget[column] = this.targetScores[cell]!;
          sourceOf[column] = row;
        }
      }
    }
    return growDiagFinalAnd(targetOf, sourceOf);
  }

  /** Scores each link as the origin of its source word, and of its target word. At first all are alike. */
  private score(sourceWords: Int32Array, targetWords: Int32Array, isFirstPass: boolean): void {
    const { table, source, target, slots, sourceScores, targetScores } = this;
    source.begin(sourceWords, this.tension);
    target.begin(targetWords, this.tension);
    if (isFirstPass) table.reserve(sourceWords.length * targetWords.length);
    table.prefetch(sourceWords, targetWords);
    for (let row = 0, cell = 0; row < sourceWords.length; row++) {
      const word = sourceWords[row]!;
      const [rising, falling, perLink] = [source.rising[row]!, source.falling[row]!, source.perLink[row]!];
      let closenessSum = 0;
      let scoreSum = 0;
      for (let column = 0; column < targetWords.length; column++, cell++) {
        const slot = isFirstPass ? table.insert(word, targetWords[column]!) : table.find(word, targetWords[column]!);
        // exp(-tension * distance), without an exponential for each cell.
        const closeness = Math.min(rising * target.falling[column]!, falling * target.rising[column]!);
        const score = closeness * (isFirstPass ? 1 : table.count(slot));
        slots[cell] = slot;
        this.closeness[cell] = closeness;
        sourceScores[cell] = score * target.perLink[column]!;
        targetScores[cell] = score * perLink;
        closenessSum += closeness;
        scoreSum += sourceScores[cell]!;
        target.closenessSum[column]! += closeness;
        target.scoreSum[column]! += targetScores[cell]!;
      }
      source.closenessSum[row] = closenessSum;
      source.scoreSum[row] = scoreSum;
    }
    source.addNullScores(sourceWords);
    target.addNullScores(targetWords);
  }

  private countLinks(sourceWords: Int32Array, targetWords: Int32Array): void {
    const { table, source, target, slots, closeness, sourceScores, targetScores } = this;
    source.countUnlinked(sourceWords);
    target.countUnlinked(targetWords);
    for (let row = 0, cell = 0; row < sourceWords.length; row++) {
      const perScore = 1 / source.scoreSum[row]!;
      const place = source.place[row]!;
      let linked = 0;
      let linkedDistance = 0;
      let priorDistance = 0;
      let priorSquare = 0;
      for (let column = 0; column < targetWords.length; column++, cell++) {
        const posterior = sourceScores[cell]! * perScore;
        table.add(slots[cell]!, (posterior * targetScores[cell]!) / target.scoreSum[column]!);
        const distance = Math.abs(place - target.place[column]!);
        linked += posterior;
        linkedDistance += posterior * distance;
        priorDistance += closeness[cell]! * distance;
        priorSquare += closeness[cell]! * distance * distance;
      }
      const mean = priorDistance / source.closenessSum[row]!;
      this.slope += linked * mean - linkedDistance;
      this.curvature += linked * (priorSquare / source.closenessSum[row]! - mean * mean);
    }
  }

  private finishPass(): void {
    this.table.finishPass(this.source.links, this.target.links);
    this.source.finishPass();
    this.target.finishPass();
    // One step of Newton's method. Sentences of one word say nothing about order.
    const step = this.curvature > 1e-6 ? this.slope / this.curvature : 0;
    this.tension = Math.min(Math.max(this.tension + step, 0), greatestTension);
    this.slope = 0;
    this.curvature = 0;
  }
}
