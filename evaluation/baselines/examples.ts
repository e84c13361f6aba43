// The training pairs that a language model is shown.
import type { Row } from "../../datasets/corpus.ts";
import { fold } from "../../datasets/held-out/fold.ts";
import { seededRandom } from "../../tensor/random.ts";

export type Example = Pick<Row, "originalSource" | "originalTarget">;

export const isUsable = (row: Example) => row.originalSource.trim() !== "" && row.originalTarget.trim() !== "";

/** A uniform draw in one pass. */
export async function drawExamples<Drawn extends Example>(batches: AsyncIterable<Drawn[]>, rows: number, seed: number) {
  const random = seededRandom(seed);
  const drawn: Drawn[] = [];
  let met = 0;
  for await (const batch of batches) {
    for (const row of batch.filter(isUsable)) {
      const place = met < rows ? met : random(met + 1);
      if (place < rows) drawn[place] = row;
      met++;
    }
  }
  return drawn;
}

/** Characters rather than words, since small languages are often richly inflected and unevenly spelt. */
function trigramsOf(text: string): Set<string> {
  const padded = ` ${fold(text)} `;
  return new Set(Array.from({ length: padded.length - 2 }, (_, start) => padded.slice(start, start + 3)));
}

/** Ranks by the cosine of trigrams, weighted by rarity. The nearest comes last, next to the sentence itself. */
export function exampleRetriever(pool: readonly Example[], wanted: number): (source: string) => Example[] {
  const rowsWith = new Map<string, number[]>();
  for (const [row, { originalSource }] of pool.entries()) {
    for (const gram of trigramsOf(originalSource)) {
      if (!rowsWith.has(gram)) rowsWith.set(gram, []);
      rowsWith.get(gram)!.push(row);
    }
  }
  const overlaps = (lists: Iterable<number[]>) => {
    const sums = new Float64Array(pool.length);
    for (const rows of lists) {
      const weight = Math.log(1 + pool.length / rows.length) ** 2;
      for (const row of rows) sums[row]! += weight;
    }
    return sums;
  };
  const norms = overlaps(rowsWith.values()).map((square) => Math.sqrt(square) || 1);

  return (source) => {
    const shared = overlaps([...trigramsOf(source)].map((gram) => rowsWith.get(gram) ?? []));
    const scores = shared.map((sum, row) => sum / norms[row]!);
    const nearest = Array.from({ length: Math.min(wanted, pool.length) }, () => {
      const best = scores.reduce((leader, score, row) => (score > scores[leader]! ? row : leader), 0);
      scores[best] = -1;
      return pool[best]!;
    });
    return nearest.reverse();
  };
}
