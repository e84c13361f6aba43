// How a published model's unigram vocabulary grows for a child's text.
import { addCount } from "../add-count.ts";
import { learnTokenizer } from "./learn.ts";
import { FIRST_LEARNT_ID, SPACE_MARK } from "./pieces.ts";
import { Tokenizer } from "./tokenizer.ts";
import { lowestScoreOf, type Unigram } from "./unigram.ts";
import { countWords } from "./words.ts";

const lettersOf = (text: string) => text.match(/[\p{L}\p{M}]/gu) ?? [];

function changed({ learnt, tags, rules }: Tokenizer, changes: Partial<Unigram>, more: Iterable<string> = []) {
  return new Tokenizer([...new Set([...learnt, ...more])], tags, { unigram: { ...rules.unigram!, ...changes } });
}

/** One that reads nothing as unknown. A target's also keeps each character as it is, so that it can be written. */
export function withoutLoss(tokenizer: Tokenizer, side: "source" | "target"): Tokenizer {
  const { scores, characterMap } = tokenizer.rules.unigram!;
  const listed = new Set(tokenizer.learnt);
  return changed(tokenizer, {
    scores: new Map([...scores].filter(([piece]) => listed.has(piece))),
    characterMap: side === "source" ? characterMap : new Uint8Array(),
    spellsInBytes: true,
  });
}

/** With the ids of `table`, which starts with its own. It cuts text as before. */
export const withIdsOf = (table: Tokenizer, tokenizer: Tokenizer) =>
  new Tokenizer(table.learnt, tokenizer.tags, tokenizer.rules);

/** Adds `letters`, and up to `room` longer pieces if most of `sentences` would still be read letter by letter. */
export function growUnigram(parent: Tokenizer, letters: string[], sentences: string[], room: number): Tokenizer {
  const lowest = lowestScoreOf(parent.rules.unigram!);
  const spelling = withPieces(parent, new Map(letters.toSorted().map((letter) => [letter, lowest])));
  const words = [...countWords(sentences.flatMap((text) => parent.outsideTags(parent.normalize(text))))];
  const lone = loneLetters(spelling, words);
  const hasLoneLetter = (text: string) => lettersOf(text).some((letter) => lone.has(letter));
  const foreign = words.filter(([word]) => hasLoneLetter(word));
  if (foreign.length === 0) return spelling;

  // Byte-pair encoding finds the pieces, and how often it uses each gives the score.
  const alphabet = new Set(foreign.flatMap(([word]) => [...word]));
  const merging = learnTokenizer([{ words: foreign }], FIRST_LEARNT_ID + 1 + alphabet.size + room);
  const counts = countPieces(merging, foreign);
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const learnt = [...counts].filter(([piece]) => hasLoneLetter(piece));
  return withPieces(spelling, new Map(learnt.map(([piece, count]) => [piece, Math.fround(Math.log(count / total))])));
}

function withPieces(tokenizer: Tokenizer, added: Map<string, number>): Tokenizer {
  return changed(tokenizer, { scores: new Map([...tokenizer.rules.unigram!.scores, ...added]) }, added.keys());
}

type Words = (readonly [word: string, count: number])[];

function countPieces(tokenizer: Tokenizer, words: Words): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [word, count] of words) {
    for (const id of tokenizer.encode(word))
      addCount(counts, id < FIRST_LEARNT_ID ? SPACE_MARK : tokenizer.piece(id), count);
  }
  return counts;
}

/**
 * The letters that mostly stand alone in a piece, if most letters of the text do. It is not enough to ask which are
 * missing: a model that learnt from the web has stray letters of many scripts.
 */
function loneLetters(tokenizer: Tokenizer, words: Words): Set<string> {
  const leads = new Map<string, number>();
  for (const [piece, count] of countPieces(tokenizer, words)) {
    const letters = lettersOf(piece);
    for (const letter of letters) addCount(leads, letter, letters.length === 1 ? count : -count);
  }
  const isForeign = [...leads.values()].reduce((sum, lead) => sum + lead, 0) > 0;
  return new Set([...leads.keys()].filter((letter) => isForeign && leads.get(letter)! > 0));
}
