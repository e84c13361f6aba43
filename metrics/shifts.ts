// TER's greedy search: move the phrase that lowers the edit distance most, until none does. The limits and the order
// among ties decide the score, so they are sacreBLEU's.
import { type Alignment, EditTable } from "./edit-table.ts";

const MAX_PHRASE = 10;
const MAX_DISTANCE = 50;
/** Over all rounds. The round that reaches it makes no shift. */
const MAX_CANDIDATES = 1000;

interface Shift {
  start: number;
  length: number;
  /** The place between words that it moves to. */
  target: number;
}

/** Insertions, deletions, substitutions and shifts, at one edit each. */
export function countEdits(hypothesis: number[], reference: number[]): number {
  if (hypothesis.length === 0 || reference.length === 0) return hypothesis.length + reference.length;
  const table = new EditTable(hypothesis.length, reference);
  let words = hypothesis;
  let distance = table.update(words, 0, words.length);
  let allowance = MAX_CANDIDATES;
  for (let shifts = 0; ; shifts++) {
    const candidates = listShifts(words, reference, table.align(words), allowance);
    allowance -= candidates.length;
    const best = allowance > 0 ? bestShift(table, words, candidates, distance) : undefined;
    if (!best) return shifts + distance;
    const [start, middle, end] = asSwap(best, words.length);
    words = words.slice(0, start).concat(words.slice(middle, end), words.slice(start, middle), words.slice(end));
    distance = table.update(words, start, end);
  }
}

/** A phrase may move towards its twin in the reference, if both have a wrong word where they stand. */
function listShifts(words: number[], reference: number[], alignment: Alignment, most: number): Shift[] {
  const { wrongInHypothesis, wrongInReference, places } = alignment;
  const shifts: Shift[] = [];
  for (let start = 0; start < words.length && shifts.length < most; start++) {
    const lastTwin = Math.min(reference.length - 1, start + MAX_DISTANCE);
    for (let twin = Math.max(0, start - MAX_DISTANCE); twin <= lastTwin; twin++) {
      if (words[start] !== reference[twin]) continue;
      const longest = Math.min(MAX_PHRASE, words.length - start, reference.length - twin);
      const alignedWord = places[twin + 1]! - 1;
      let phraseIsWrong = false;
      let twinIsWrong = false;
      for (let last = 0; last < longest && words[start + last] === reference[twin + last]; last++) {
        if (alignedWord === start + last) break;
        phraseIsWrong ||= wrongInHypothesis[start + last]!;
        twinIsWrong ||= wrongInReference[twin + last]!;
        if (!phraseIsWrong || !twinIsWrong) continue;
        for (let place = twin; place <= twin + last + 1; place++) {
          if (place > twin && places[place] === places[place - 1]) continue;
          shifts.push({ start, length: last + 1, target: places[place]! });
        }
      }
    }
  }
  return shifts;
}

const byPreference = (a: Shift, b: Shift) => b.length - a.length || a.start - b.start || a.target - b.target;

function bestShift(table: EditTable, words: number[], shifts: Shift[], distance: number): Shift | undefined {
  let best: Shift | undefined;
  let least = distance;
  for (const shift of shifts) {
    const [start, middle, end] = asSwap(shift, words.length);
    if (middle === end) continue;
    const shifted = table.distanceAfterSwap(words, start, middle, end);
    if (shifted < least || (shifted === least && best && byPreference(shift, best) < 0)) {
      best = shift;
      least = shifted;
    }
  }
  return best;
}

/** A shift swaps two neighbouring stretches. A target within the phrase is where the phrase will start. */
function asSwap({ start, length, target }: Shift, words: number): [start: number, middle: number, end: number] {
  const end = start + length;
  if (target < start) return [target, start, end];
  return [start, end, target > end ? target : Math.min(words, target + length)];
}
