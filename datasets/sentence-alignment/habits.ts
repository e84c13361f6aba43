// How this translator divides text: how often sentences are joined or left out, and at which punctuation.
import { Ending, isPair, type Side, type Sides, type Span } from "./side.ts";

export interface Shape {
  sources: number;
  targets: number;
  /** Its share of links, before anything is learnt. */
  usual: number;
}

// biome-ignore format: a table, in which each shape stands for its mirror too
const usualShares = [
  [1, 1, 0.7], [1, 2, 0.09], [2, 2, 0.02], [1, 3, 0.015], [2, 3, 0.005], [1, 4, 0.004], [3, 3, 0.002], [1, 5, 0.001],
  [2, 4, 0.0005], [3, 4, 0.0005],
] as const;

export const allShapes: Shape[] = usualShares.flatMap(([few, many, usual]) => [
  { sources: few, targets: many, usual },
  ...(few === many ? [] : [{ sources: many, targets: few, usual }]),
]);

/** Enough to find the way. */
export const simpleShapes = allShapes.slice(0, 3);

const usualOmissions = 0.01;
/** How many links the usual shares weigh, and how many sentences the usual odds of an ending. */
const shapeWeight = 50;
const endingWeight = 4;

const markOf = (ending: number) => ending & Ending.mark;
const isWeak = (ending: number) => Ending.weakMarks.includes(markOf(ending)) || ending & Ending.beforeLowerCase;
const usualInside = (ending: number) => (ending & Ending.ofParagraph ? 0.3 : isWeak(ending) ? 2 : 0.8);
const usualOmitted = (ending: number) => (markOf(ending) === Ending.unmarked ? 3 : 0.8);

function sharesOfEndings({ endings }: Side): Float64Array {
  const shares = new Float64Array(Ending.kinds);
  for (const ending of endings) shares[ending]! += 1 / endings.length;
  return shares;
}

/** The log of how much more often each kind was seen than its share would have it. */
function logOdds(seen: readonly number[], shares: Float64Array, usual: (kind: number) => number): Float64Array {
  const counts = new Float64Array(shares.length);
  for (const kind of seen) counts[kind]!++;
  const mean = shares.reduce((sum, share, kind) => sum + share * usual(kind), 0);
  return shares.map((share, kind) =>
    Math.log((counts[kind]! + (endingWeight * usual(kind)) / mean) / (share * seen.length + endingWeight)),
  );
}

function sideHabits(side: Side, paired: [start: number, end: number][], omitted: number[]) {
  const shares = sharesOfEndings(side);
  const inside = logOdds(
    paired.flatMap(([start, end]) => [...side.endings.subarray(start, end - 1)]),
    shares,
    usualInside,
  );
  const omission = logOdds(
    omitted.map((sentence) => side.endings[sentence]!),
    shares,
    usualOmitted,
  );
  const share = Math.log(
    (omitted.length + shapeWeight * usualOmissions) / (paired.length + omitted.length + shapeWeight),
  );
  const insideBefore = new Float64Array(side.length + 1);
  for (const [index, ending] of side.endings.entries())
    insideBefore[index + 1] = insideBefore[index]! + inside[ending]!;
  return { shares, insideBefore, omitted: (sentence: number) => share + omission[side.endings[sentence]!]! };
}

export type Habits = ReturnType<typeof learnHabits>;

/** From the links of documents that translate each other. All figures are logarithms. */
export function learnHabits({ source, target }: Sides, links: readonly Span[]) {
  const pairs = links.filter(isPair);
  // A passage that is missing says nothing about how often one sentence is.
  const nearPair = (index: number) => [links[index - 1], links[index + 1]].some((link) => link && isPair(link));
  const lone = links.filter((link, index) => !isPair(link) && nearPair(index));
  const from = sideHabits(
    source,
    pairs.map((pair) => [pair.sourceStart, pair.sourceEnd]),
    lone.flatMap((link) => (link.sourceEnd > link.sourceStart ? link.sourceStart : [])),
  );
  const to = sideHabits(
    target,
    pairs.map((pair) => [pair.targetStart, pair.targetEnd]),
    lone.flatMap((link) => (link.targetEnd > link.targetStart ? link.targetStart : [])),
  );

  const { kinds } = Ending;
  const bothEndings = (sourceEnd: number, targetEnd: number) =>
    source.endings[sourceEnd - 1]! * kinds + target.endings[targetEnd - 1]!;
  const endings = logOdds(
    pairs.map((pair) => bothEndings(pair.sourceEnd, pair.targetEnd)),
    Float64Array.from(
      { length: kinds ** 2 },
      (_, both) => from.shares[Math.floor(both / kinds)]! * to.shares[both % kinds]!,
    ),
    (both) => {
      const differences = Math.floor(both / kinds) ^ (both % kinds);
      return (markOf(differences) ? 0.4 : 1) * (differences & Ending.ofParagraph ? 0.4 : 1);
    },
  );
  const shapes = allShapes.map(({ sources, targets, usual }) => {
    const isOfShape = (pair: Span) =>
      pair.sourceEnd - pair.sourceStart === sources && pair.targetEnd - pair.targetStart === targets;
    return Math.log(
      (pairs.filter(isOfShape).length + shapeWeight * usual) / (pairs.length + lone.length + shapeWeight),
    );
  });

  return {
    sourceOmitted: from.omitted,
    targetOmitted: to.omitted,
    /** `shape` is a place in `allShapes`. */
    linked: (shape: number, sourceStart: number, sourceEnd: number, targetStart: number, targetEnd: number) =>
      shapes[shape]! +
      endings[bothEndings(sourceEnd, targetEnd)]! +
      (from.insideBefore[sourceEnd - 1]! - from.insideBefore[sourceStart]!) +
      (to.insideBefore[targetEnd - 1]! - to.insideBefore[targetStart]!),
  };
}
