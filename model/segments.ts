// Divides a text into the parts that a model translates one by one. Nothing is left out.
import { SPACE_MARK } from "../text/subwords/pieces.ts";
import type { Tokenizer } from "../text/subwords/tokenizer.ts";

/** Its translation, at up to three times the length, must fit the model. */
const LONGEST_SEGMENT = 256;

const AFTER_A_STOP = /(?<=[\p{Sentence_Terminal}།][\p{Pe}\p{Pf}"']{0,3})\s+|(?<=[。！？])(?![\p{P}\s])/gu;

/** An initial, a title such as "Dr.", or an ordinal. */
const ABBREVIATION = /(?:^|[\s.(])(?:\p{L}|\p{Lu}\p{Ll}{1,2}|\d{1,2})\.$/u;

/** A text of more than `splitOver` pieces is divided into its sentences. */
export function segmentsOf(text: string, tokenizer: Tokenizer, splitOver = Infinity): number[][] {
  const whole = tokenizer.encode(text.trim());
  const parts = whole.length > splitOver ? sentencesOf(text.trim()).map((part) => tokenizer.encode(part)) : [whole];
  return parts.flatMap((ids) => cutToFit(ids, tokenizer));
}

export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { index, 0: gap } of text.matchAll(AFTER_A_STOP)) {
    const next = index + gap.length;
    // Tibetan writes a second mark after the space.
    if (text[next] === "།" || ABBREVIATION.test(text.slice(Math.max(0, index - 5), index))) continue;
    sentences.push(text.slice(start, index));
    start = next;
  }
  return [...sentences, text.slice(start)].filter(Boolean);
}

/** Cuts after a sentence if it can, and otherwise between words. */
function cutToFit(ids: number[], tokenizer: Tokenizer): number[][] {
  const endsSentence = (index: number) => /[\p{Sentence_Terminal}།]$/u.test(tokenizer.piece(ids[index - 1]!));
  const startsWord = (index: number) => tokenizer.piece(ids[index]!).startsWith(SPACE_MARK);
  const segments: number[][] = [];
  for (let start = 0; start < ids.length; ) {
    let end = start + LONGEST_SEGMENT;
    if (end < ids.length) {
      const places = Array.from({ length: LONGEST_SEGMENT / 2 }, (_, back) => end - back);
      end = places.find(endsSentence) ?? places.find(startsWord) ?? end;
    }
    segments.push(ids.slice(start, end));
    start = end;
  }
  return segments;
}
