// Steps that take a corpus or a whole split.
import { type Corpus, expectHandle, type Splits, type Text, trainingPart } from "./handles.ts";
import type { OutputRef } from "./plan.ts";

export const trainingRowsOf = (where: string, data: unknown): Corpus | Text =>
  trainingPart(expectHandle(where, data, "corpus", "text", "splits"));

/** The data with other rows in its training part. */
export function withTrainingRows<Data extends Corpus | Text | Splits>(data: Data, ref: OutputRef): Data {
  return data.type === "splits" ? { ...data, train: { ...data.train, ref } } : { ...data, ref };
}

export function mapParts(splits: Splits, change: (part: Corpus) => Corpus): Splits {
  return { ...splits, train: change(splits.train), dev: change(splits.dev), test: change(splits.test) };
}
