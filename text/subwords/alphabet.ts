import type { Chunk } from "./pairs.ts";
import { canBePiece } from "./pieces.ts";

/** As in SentencePiece: the share of the text whose characters are worth more than a merge. */
const COVERAGE = 0.9995;

/** Each character that can be a piece, with its weight. Those only in `moreCharacters` weigh nothing. */
export function weighCharacters(chunks: readonly Chunk[], moreCharacters: Iterable<string>): Map<string, number> {
  const byPoint = new Float64Array(0x110000);
  const characters = new Set(moreCharacters);
  for (const { text, weight } of chunks) {
    for (let index = 0; index < text.length; index++) {
      const point = text.codePointAt(index)!;
      if (point > 0xffff) index++;
      if (byPoint[point] === 0) characters.add(String.fromCodePoint(point));
      byPoint[point]! += weight;
    }
  }
  return new Map(
    [...characters].filter(canBePiece).map((character) => [character, byPoint[character.codePointAt(0)!]!]),
  );
}

/** All the characters if they fit. If not, only the common ones, since the rare would leave no room for merges. */
export function chooseAlphabet(weights: ReadonlyMap<string, number>, room: number): string[] {
  const characters = [...weights.keys()].sort();
  if (characters.length <= room) return characters;
  characters.sort((a, b) => weights.get(b)! - weights.get(a)!);
  let uncovered = COVERAGE * [...weights.values()].reduce((sum, weight) => sum + weight, 0);
  let kept = 0;
  while (kept < room && uncovered > 0) uncovered -= weights.get(characters[kept++]!)!;
  return characters.slice(0, kept).sort();
}
