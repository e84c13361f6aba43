// Which test rows a system met in training.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { countRows, listParts, readRows, type Texts, textColumns } from "../datasets/corpus.ts";
import { sentencesOf } from "../datasets/held-out/fold.ts";
import { HeldOut } from "../datasets/held-out/held-out.ts";
import { type Job, tracked } from "../datasets/job.ts";

/** Lies beside the parts of a loaded model's `seen` output if they are not all that its ancestors trained on. */
export const incompleteFile = "incomplete.txt";

/** A model that came without its training data has an empty folder in its place. */
export function hasUnknownTraining(trainedOn: readonly string[]): boolean {
  return trainedOn.length === 0 || trainedOn.some(isIncomplete);
}

const isIncomplete = (corpus: string) => listParts(corpus).length === 0 || existsSync(join(corpus, incompleteFile));

/** Reads each corpus once, however many systems share it, and returns a check of a test row against any of them. */
export async function findLeaks(job: Job, testRows: readonly Texts[], corpora: readonly string[]) {
  const heldOut = new HeldOut(testRows);
  const leaked = new Map<string, Set<string>>();
  for (const corpus of new Set(corpora)) {
    const sentences = new Set<string>();
    for await (const batch of tracked(job, readRows(corpus, textColumns), await countRows(corpus))) {
      for (const row of batch) for (const sentence of heldOut.repeatedBy(row)) sentences.add(sentence);
    }
    leaked.set(corpus, sentences);
  }
  return (row: Texts, trainedOn: readonly string[]): boolean =>
    sentencesOf(row).some((sentence) => trainedOn.some((corpus) => leaked.get(corpus)!.has(sentence)));
}
