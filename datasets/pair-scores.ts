// How likely a model finds each pair of a corpus, in the corpus's order.
import { listParts } from "./corpus.ts";
import { readWholeTable } from "./parquet.ts";

export interface PairScore {
  /** Of the whole target, its end mark included. */
  logProbability: number;
  pieces: number;
}

export const pairScoreColumns = { logProbability: "real", pieces: "integer" } as const;

export const readPairScores = (folder: string) => readWholeTable<PairScore>(listParts(folder), pairScoreColumns);
