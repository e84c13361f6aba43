// A test of word vectors that needs no word list. Half the occurrences of some words get a made-up spelling. Both
// spellings then have the same contexts, so each should be the other's nearest neighbour.

import { cosines } from "../model/vectors/neighbours.ts";
import { Rows } from "../model/vectors/rows.ts";
import type { Random } from "../tensor/random.ts";
import { addCount } from "../text/add-count.ts";
import { readLines } from "./sample-text.ts";

const TWINS = 500;
const FEWEST_OCCURRENCES = 30;

/** Changes the sentences, and returns each chosen word's other spelling. */
export function plantTwins(sentences: string[][], random: Random): Map<string, string> {
  const counts = new Map<string, number>();
  for (const word of sentences.flat()) addCount(counts, word);
  const common = [...counts].filter(([, count]) => count >= FEWEST_OCCURRENCES).sort((a, b) => b[1] - a[1]);
  const every = Math.ceil(common.length / TWINS);
  const madeUp = () => Array.from({ length: 7 }, () => String.fromCharCode(97 + random(26))).join("");
  const twins = new Map(common.filter((_, rank) => rank % every === 0).map(([word]) => [word, madeUp()]));
  for (const words of sentences) {
    for (const [place, word] of words.entries())
      if (twins.has(word) && random(2) === 0) words[place] = twins.get(word)!;
  }
  return twins;
}

/** The mean of 1 / the twin's rank among a word's neighbours, in a .vec file. */
export function meanReciprocalRank(path: string, twins: Map<string, string>): number {
  const lines = readLines(path)
    .slice(1)
    .map((line) => line.trim().split(" "));
  const rows = new Rows(lines.length, lines[0]!.length - 1);
  for (const [index, [, ...numbers]] of lines.entries()) rows.setDirection(index, Float32Array.from(numbers, Number));
  const indices = new Map(lines.map(([word], index) => [word!, index]));
  let sum = 0;
  for (const pair of twins) {
    const [word, twin] = pair.map((spelling) => indices.get(spelling));
    if (word === undefined || twin === undefined) continue;
    const scores = cosines(rows, word, { first: 0, count: lines.length });
    sum += 1 / scores.filter((score, other) => other !== word && score >= scores[twin]!).length;
  }
  return sum / twins.size;
}
