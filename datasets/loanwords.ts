// The words that a language shares with another, and the rows that hold them.

import { deriveSeed } from "../tensor/random.ts";
import { addCount } from "../text/add-count.ts";
import { foldWord, splitWords } from "../text/words.ts";
import { readRows } from "./corpus.ts";

/** Numbers and punctuation are shared by all languages, so they do not count. */
export const wordsOf = (text: string) =>
  splitWords(foldWord(text.normalize("NFC"))).filter((word) => /^\p{L}/u.test(word));

/** How often each word occurs in a corpus's source side. */
export async function countWords(corpus: string): Promise<Map<string, number>> {
  const counts = new Map<string, number>();
  for await (const batch of readRows(corpus, ["source"])) {
    for (const { source } of batch) for (const word of wordsOf(source)) addCount(counts, word);
  }
  return counts;
}

export async function wordsFoundIn(part: string, words: ReadonlyMap<string, number>): Promise<string[]> {
  const found = new Set<string>();
  for await (const batch of readRows(part, ["source"])) {
    for (const { source } of batch) for (const word of wordsOf(source)) if (words.has(word)) found.add(word);
  }
  return [...found];
}

/** Ranks are whole numbers below this, so that a histogram finds where to cut. */
const ranks = 2 ** 20;

/** Added to a row's length, or rows of one word would be the richest. */
const lengthAllowance = 10;

/** 0 for a row with no shared word. Higher ranks are kept first. */
export function rankOf(
  text: string,
  words: ReadonlyMap<string, number>,
  prefer: "random" | "richest",
  ...place: number[]
): number {
  const all = wordsOf(text);
  const shared = new Set(all.filter((word) => words.has(word))).size;
  if (shared === 0) return 0;
  const share = prefer === "richest" ? shared / (all.length + lengthAllowance) : deriveSeed(...place) / 2 ** 32;
  return 1 + Math.floor(share * (ranks - 1));
}

export interface Cut {
  /** Rows above this rank are kept. */
  rank: number;
  /** By part: how many of its rows of that very rank are kept too. */
  ties: number[];
}

export function findCut(parts: readonly (() => Uint32Array)[], size: number): Cut {
  const counts = new Float64Array(ranks);
  for (const load of parts) for (const rank of load()) counts[rank]!++;
  let [rank, left] = [ranks - 1, size];
  while (rank > 0 && counts[rank]! <= left) left -= counts[rank--]!;
  const ties = parts.map((load) => {
    const taken = rank === 0 ? 0 : Math.min(left, load().filter((other) => other === rank).length);
    left -= taken;
    return taken;
  });
  return { rank, ties };
}
