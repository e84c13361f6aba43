import { FIRST_LEARNT_ID, SPACE_MARK } from "./pieces.ts";
import { Tokenizer } from "./tokenizer.ts";
import { WordEncoder } from "./word-encoder.ts";

/**
 * Keeps the pieces with the ids `used`, and those that they are merged from, in their order. Text that needs no others
 * is then cut as before: the merge that came first among all the pieces still does among fewer.
 */
export function subsetOf(tokenizer: Tokenizer, used: Iterable<number>): Tokenizer {
  const { learnt, tags, rules } = tokenizer;
  const { speller } = new WordEncoder(tokenizer);
  const kept = new Set([SPACE_MARK]);
  const keepMerged = (id: number) => {
    kept.add(tokenizer.piece(id));
    return false;
  };
  for (const id of used) {
    const piece = tokenizer.piece(id);
    if (id >= FIRST_LEARNT_ID) kept.add(piece);
    if (id < FIRST_LEARNT_ID || rules.wholeWords || tags.includes(piece)) continue;
    for (const character of piece) kept.add(character);
    speller.append(piece.replace(SPACE_MARK, ""), piece.startsWith(SPACE_MARK), [], keepMerged);
  }
  const isKept = (piece: string) => kept.has(piece);
  return new Tokenizer(learnt.filter(isKept), tags.filter(isKept), rules);
}
