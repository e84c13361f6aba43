// Aligns the sentences of document pairs, learning from all of them at once. Each round aligns with what is known,
// and learns words, lengths and habits from the confident links.
import { Band, diagonal } from "./band.ts";
import { projectionsOf, roughPath } from "./guide.ts";
import { allShapes, learnHabits, simpleShapes } from "./habits.ts";
import { type Alignment, alignInBand, type Evidence } from "./lattice.ts";
import { firstVariance, type LengthModel, learnLengths, lengthEvidence } from "./length-evidence.ts";
import { isPair, type Link, type Sentence, Side, type Sides, type Span } from "./side.ts";
import { WordEvidence } from "./word-evidence.ts";
import { type Knowledge, WordPairLearner, type WordPairs } from "./word-pairs.ts";

export interface SplitDocument {
  source: readonly Sentence[];
  target: readonly Sentence[];
}

export interface AlignedDocument {
  /** In order, with every sentence in exactly one. */
  links: Link[];
  /** The two sides do not seem to translate each other. */
  isUnrelated: boolean;
}

export interface AlignerOptions extends Knowledge {
  /** Hears of each round's start. It may throw to stop the work. */
  onRound?(share: number, sentences: number): void | Promise<void>;
}

const mostSearches = 8;
const leastRadius = 10;
/** Short documents can afford a wider search. */
const spareNodes = 150_000;
const closeRadius = 2;
/** Below 0, because a user's two files usually do translate each other. */
const leastEvidence = -4;

const shorterSide = (span: Span) => Math.min(span.sourceEnd - span.sourceStart, span.targetEnd - span.targetStart);
const isLong = (document: Span) => shorterSide(document) >= 200;

const confidentPairs = (alignments: Alignment[]) =>
  alignments.flatMap(({ links }) => links.filter((link) => isPair(link) && link.confidence > 0.5));

const totalEvidence = (alignments: Alignment[]) => alignments.reduce((sum, { evidence }) => sum + evidence, 0);

function spansOf(documents: readonly SplitDocument[]): Span[] {
  let [sourceEnd, targetEnd] = [0, 0];
  return documents.map(({ source, target }) => {
    const [sourceStart, targetStart] = [sourceEnd, targetEnd];
    sourceEnd += source.length;
    targetEnd += target.length;
    return { sourceStart, sourceEnd, targetStart, targetEnd };
  });
}

/** The ratio of the texts misleads if a part is missing, and that of mean sentences if they are divided differently. */
function firstLengthModels({ source, target }: Sides): LengthModel[] {
  const ofTexts = target.letters(0, target.length) / source.letters(0, source.length);
  const ofSentences = (ofTexts * source.length) / target.length;
  const ratios = Math.abs(Math.log(ofTexts / ofSentences)) < 0.1 ? [ofTexts] : [ofTexts, ofSentences];
  return ratios.map((ratio) => ({ ratio, variance: firstVariance }));
}

function wideBands(sides: Sides, documents: Span[], words: WordPairs): Band[] {
  const radius = Math.max(leastRadius, Math.round(spareNodes / (sides.source.length + sides.target.length)));
  const projections = projectionsOf(sides, words);
  return documents.map((document) => {
    const [rows, columns] = [document.sourceEnd - document.sourceStart, document.targetEnd - document.targetStart];
    const isSmall = shorterSide(document) <= 2 * radius;
    return isSmall
      ? new Band(diagonal(rows, columns), rows + columns)
      : new Band(roughPath(sides, projections, document), radius);
  });
}

/**
 * A document that was learnt from seems to translate itself, so its evidence counts only before that. A long one is
 * learnt from anyway, since chance cannot link much of it.
 */
function isShownRelated(document: Span, alignment: Alignment, wasLearntFrom: boolean): boolean {
  if (!wasLearntFrom && alignment.evidence > leastEvidence) return true;
  return isLong(document) && confidentPairs([alignment]).length > shorterSide(document) / 3;
}

/** Every document needs a sentence on each side. Links count sentences from their own document's start. */
export async function alignSentences(
  texts: readonly SplitDocument[],
  options: AlignerOptions = {},
): Promise<AlignedDocument[]> {
  const sides: Sides = {
    source: new Side(texts.flatMap(({ source }) => source)),
    target: new Side(texts.flatMap(({ target }) => target)),
  };
  const documents = spansOf(texts);
  const learner = new WordPairLearner(sides, options);
  let words = learner.learn([]);
  let habits = learnHabits(sides, []);
  let lengthModels = firstLengthModels(sides);
  let alignments: Alignment[] = [];
  let related = documents.map(() => false);
  let learntFrom = related;

  async function alignAll(progress: number, bands: Band[], shapes: typeof allShapes): Promise<void> {
    await options.onRound?.(progress, sides.source.length);
    const wordEvidence = new WordEvidence(sides, words);
    const tries = lengthModels.map((lengths) => {
      const model: Evidence = { habits, lengths: lengthEvidence(sides, lengths), words: wordEvidence };
      return {
        lengths,
        found: documents.map((document, index) => alignInBand(bands[index]!, shapes, document, model)),
      };
    });
    const best = tries.reduce((a, b) => (totalEvidence(b.found) > totalEvidence(a.found) ? b : a));
    [lengthModels, alignments] = [[best.lengths], best.found];
    related = documents.map(
      (document, index) => related[index] || isShownRelated(document, alignments[index]!, learntFrom[index]!),
    );
  }

  /** Returns how many pairs it learnt from. */
  function learn(): number {
    learntFrom = documents.map((document, index) => related[index] || isLong(document));
    const pairs = confidentPairs(alignments.filter((_, index) => learntFrom[index]));
    words = learner.learn(pairs);
    lengthModels = [learnLengths(sides, pairs, lengthModels[0]!)];
    return pairs.length;
  }

  // Search widely with few shapes, for as long as that finds more.
  const possible = documents.reduce((sum, document) => sum + shorterSide(document), 0);
  for (let round = 0, found = 0; round < mostSearches; round++) {
    await alignAll(0.6 * (1 - 0.5 ** round), wideBands(sides, documents, words), simpleShapes);
    const before = found;
    found = learn();
    if (found <= 1.05 * before || found > 0.98 * possible) break;
  }
  const closeBands = () => alignments.map(({ path }) => new Band(path, closeRadius));
  await alignAll(0.6, closeBands(), allShapes);
  learn();
  habits = learnHabits(
    sides,
    alignments.flatMap(({ links }, index) => (related[index] ? links : [])),
  );
  await alignAll(0.8, closeBands(), allShapes);

  return alignments.map(({ links, evidence }, index) => {
    const { sourceStart, targetStart } = documents[index]!;
    return {
      isUnrelated: !related[index] || (evidence <= leastEvidence && !isLong(documents[index]!)),
      links: links.map((link) => ({
        sourceStart: link.sourceStart - sourceStart,
        sourceEnd: link.sourceEnd - sourceStart,
        targetStart: link.targetStart - targetStart,
        targetEnd: link.targetEnd - targetStart,
        confidence: link.confidence,
      })),
    };
  });
}
