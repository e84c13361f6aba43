// When two sentences count as the same, for keeping held-out text out of training.
import { type Row, readRows } from "./corpus.ts";
import { widen } from "./length.ts";

export const textColumns = ["source", "target", "originalSource", "originalTarget"] as const;

export type Texts = Pick<Row, (typeof textColumns)[number]>;

// Tatweel and variation selectors pass for a letter and for marks, but only change how text is drawn.
const ignored = /[^\p{L}\p{M}\p{N}]|[\u0640\p{Variation_Selector}]/u;

/** Through lower case to upper, which also joins ß with ss and the two sigmas. */
const foldCharacter = (character: string) =>
  ignored.test(character) ? "" : widen(character.toLowerCase().toUpperCase());

// Looking characters up is several times faster than running Unicode expressions over each sentence.
const foldedByCodePoint = new Array<string | undefined>(0x10000);
const maxGrowth = 3;
let units = new Uint16Array(0);
let bytes = Buffer.from(units.buffer);

/** A sentence without its case, punctuation, spacing and Unicode form. One of symbols alone keeps them. */
export function fold(text: string): string {
  const plain = text.normalize("NFKC");
  if (units.length < plain.length * maxGrowth) {
    units = new Uint16Array(2 * plain.length * maxGrowth);
    bytes = Buffer.from(units.buffer);
  }
  let length = 0;
  for (let index = 0; index < plain.length; index++) {
    const codePoint = plain.codePointAt(index)!;
    if (codePoint > 0xffff) index++;
    foldedByCodePoint[codePoint] ??= foldCharacter(String.fromCodePoint(codePoint));
    const folded = foldedByCodePoint[codePoint];
    for (let unit = 0; unit < folded.length; unit++) units[length++] = folded.charCodeAt(unit);
  }
  return length > 0 ? bytes.toString("utf16le", 0, 2 * length) : plain.replace(/\s+/g, "");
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
