// When two sentences count as the same, for keeping held-out text out of training.
import { type Row, readRows } from "./corpus.ts";
import { widen } from "./length.ts";

export const textColumns = ["source", "target", "originalSource", "originalTarget"] as const;

export type Texts = Pick<Row, (typeof textColumns)[number]>;

// Tatweel and variation selectors pass for a letter and for marks, but only change how text is drawn.
const ignored = /[^\p{L}\p{M}\p{N}]+|[\u0640\p{Variation_Selector}]/gu;

/** A sentence without its case, punctuation, spacing and Unicode form. One of symbols alone keeps them. */
export function fold(text: string): string {
  // Through lower case to upper, which also joins ß with ss and the two sigmas.
  const plain = text.normalize("NFKC").toLowerCase().toUpperCase();
  return widen(plain.replace(ignored, "")) || plain.replace(/\s+/g, "");
}

/** A row's distinct sentences: both sides, as read and as rewritten, since either form can give a test row away. */
export function sentencesOf(row: Texts): string[] {
  const sentences = [fold(row.source), fold(row.target)];
  if (row.originalSource !== row.source) sentences.push(fold(row.originalSource));
  if (row.originalTarget !== row.target) sentences.push(fold(row.originalTarget));
  return sentences.filter((sentence, index) => sentence !== "" && sentences.indexOf(sentence) === index);
}

export async function readTexts(corpora: readonly string[]): Promise<Texts[]> {
  const batches: Texts[][] = [];
  for (const corpus of corpora) for await (const batch of readRows(corpus, textColumns)) batches.push(batch);
  return batches.flat();
}
