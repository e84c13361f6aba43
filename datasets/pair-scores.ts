// How likely a model finds each pair of a corpus, in the corpus's order.
import { listParts } from "./corpus.ts";
import { readTable } from "./parquet.ts";

export interface PairScore {
  /** Of the whole target, its end mark included. */
  logProbability: number;
  pieces: number;
}

export const pairScoreColumns = { logProbability: "real", pieces: "integer" } as const;

export async function readPairScores(folder: string): Promise<PairScore[]> {
  const batches: PairScore[][] = [];
  for await (const batch of readTable<PairScore>(listParts(folder), pairScoreColumns)) batches.push(batch);
  return batches.flat();
}
