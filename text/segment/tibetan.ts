// Joins Tibetan syllables into the likeliest words, in time linear in the text.
import { addCount } from "../add-count.ts";
import { type Lexicon, NO_WORD, type Script, totalOf } from "./lexicon.ts";
import { DOUBTFUL_PARTICLES, SUFFIXES, type Syllable, syllablesOf, TIBETAN_RUNS, TSHEG } from "./tibetan-syllables.ts";

/** In syllables. A dictionary's longer entries are phrases. */
const LONGEST_ENTRY = 6;
const LONGEST_LEARNT = 4;

/** About one word in fifty carries ས or ར. */
const PARTICLE_COST = Math.log(50);
/** Low enough that a known stem with a particle is always likelier than an unknown syllable. */
const UNKNOWN_WEIGHT = 0.001;
/** Added to a lexicon's total, so that in a small one too a listed word is likelier than its parts. */
const UNSEEN_WEIGHT = 10_000;
/** A stem that takes ས and ར takes the genitive too. If that is this much rarer, they are part of the word. */
const RAREST_GENITIVE = 8;

interface Branch {
  cost?: number;
  next?: Map<string, Branch>;
}

interface Word {
  /** Its syllables with a tsheg between them. */
  spelling: string;
  start: number;
}

function treeOf(lexicon: Lexicon, total: number): Branch {
  const root: Branch = {};
  for (const [word, weight] of lexicon) {
    let branch = root;
    for (const syllable of word.split(TSHEG)) {
      branch.next ??= new Map();
      if (!branch.next.has(syllable)) branch.next.set(syllable, {});
      branch = branch.next.get(syllable)!;
    }
    branch.cost = Math.log(total / weight);
  }
  return root;
}

function wordFinder(lexicon: Lexicon): (run: string) => Word[] {
  const total = totalOf(lexicon) + UNSEEN_WEIGHT;
  const root = treeOf(lexicon, total);
  const unknownCost = Math.log(total / UNKNOWN_WEIGHT);
  return (run) => {
    const syllables = syllablesOf(run);
    // The cheapest reading from each syllable on: its cost, where its first word ends, and if that has a particle.
    const best: Choice[] = new Array(syllables.length + 1).fill({ cost: 0 });
    for (let first = syllables.length - 1; first >= 0; first--) {
      const { division } = syllables[first]!;
      const isDivided = division !== undefined && (division.isCertain || SUFFIXES.has(division.stem));
      const choice = { cost: unknownCost + best[first + 1]!.cost, last: first, isDivided };
      best[first] = choice;
      improve(choice, root, syllables, best);
    }
    return wordsOf(syllables, best);
  };
}

interface Choice {
  cost: number;
  last: number;
  isDivided: boolean;
}

/** Tries each listed word that starts at the choice's syllable. */
function improve(choice: Choice, root: Branch, syllables: Syllable[], best: Choice[]): void {
  const first = choice.last;
  let branch: Branch | undefined = root;
  for (let last = first; branch?.next && last < syllables.length && !syllables[last]!.isParticle; last++) {
    const { letters, division } = syllables[last]!;
    // A particle carries no ས or ར: ནོར is "wealth".
    const mayDivide = division && (division.isCertain || last > first || !DOUBTFUL_PARTICLES.has(division.stem));
    const stem: Branch | undefined = mayDivide ? branch.next.get(division.stem) : undefined;
    branch = division?.isCertain ? undefined : branch.next.get(letters);
    const [whole, divided] = [branch?.cost ?? Infinity, (stem?.cost ?? Infinity) + PARTICLE_COST];
    const cost = Math.min(whole, divided) + best[last + 1]!.cost;
    if (cost >= choice.cost) continue;
    choice.cost = cost;
    choice.last = last;
    choice.isDivided = divided < whole;
  }
}

function wordsOf(syllables: Syllable[], best: Choice[]): Word[] {
  const words: Word[] = [];
  for (let first = 0; first < syllables.length; first = best[first]!.last + 1) {
    const { last, isDivided } = best[first]!;
    const { letters, start, division, isParticle } = syllables[last]!;
    let spelling = isParticle ? NO_WORD : isDivided ? division!.stem : letters;
    for (let at = last - 1; at >= first; at--) spelling = syllables[at]!.letters + TSHEG + spelling;
    const before = words.at(-1);
    if (before && before.spelling !== NO_WORD && SUFFIXES.has(spelling)) before.spelling += TSHEG + spelling;
    else words.push({ spelling, start: syllables[first]!.start });
    if (isDivided) words.push({ spelling: NO_WORD, start: start + letters.length - division!.particle.length });
  }
  return words;
}

/** A word keeps the tsheg after it, unless an attached particle does. */
export function tibetanCutter(lexicon: Lexicon): (run: string) => string[] {
  const find = wordFinder(lexicon);
  return (run) => find(run).map(({ start }, index, words) => run.slice(start, words[index + 1]?.start));
}

/** An entry with particles is a phrase, and the stretches between them are its words. */
function wordsOfEntry(run: string): string[] {
  const words: string[][] = [[]];
  for (const { letters, isParticle, division } of syllablesOf(run)) {
    if (!isParticle) words.at(-1)!.push(division?.isCertain ? division.stem : letters);
    if (isParticle || division?.isCertain) words.push([]);
  }
  return words.filter(({ length }) => length > 0 && length <= LONGEST_ENTRY).map((word) => word.join(TSHEG));
}

/** Counts syllables, and leaves out those that are only a stem and its particle, such as པར and དེས. */
function firstCounts(runs: readonly string[]): Map<string, number> {
  const seen = new Map<string, number>();
  for (const run of runs) for (const { letters } of syllablesOf(run)) addCount(seen, letters);
  const counts = new Map<string, number>();
  for (const [letters, count] of seen) {
    const { division } = syllablesOf(letters)[0]!;
    const genitives = seen.get(`${letters.slice(0, -1)}འི`) ?? 0;
    const isStem =
      division && (division.isCertain || SUFFIXES.has(division.stem) || RAREST_GENITIVE * genitives >= count);
    addCount(counts, isStem && !DOUBTFUL_PARTICLES.has(letters) ? division.stem : letters, count);
  }
  return counts;
}

export const tibetan: Script = {
  runs: TIBETAN_RUNS,
  wordsOfEntry,
  firstCounts,
  reader(lexicon) {
    const find = wordFinder(lexicon);
    return (run) => find(run).map(({ spelling }) => spelling);
  },
  join(left, right) {
    const word = left + TSHEG + right;
    return DOUBTFUL_PARTICLES.has(right) || word.split(TSHEG).length > LONGEST_LEARNT ? undefined : word;
  },
};
