// Divides a text into the parts that a model translates one by one. Nothing is left out.
import { sentencesOf } from "../../text/sentences/split.ts";
import { SPACE_MARK } from "../../text/subwords/pieces.ts";
import type { Tokenizer } from "../../text/subwords/tokenizer.ts";

/** Its translation, at up to three times the length, must fit the model. */
const LONGEST_SEGMENT = 256;

/** A text of more than `splitOver` pieces is divided into its sentences. */
export function segmentsOf(text: string, tokenizer: Tokenizer, splitOver = Infinity): number[][] {
  const whole = tokenizer.encode(text.trim());
  const parts = whole.length > splitOver ? sentencesOf(text.trim()).map((part) => tokenizer.encode(part)) : [whole];
  return parts.flatMap((ids) => cutToFit(ids, tokenizer));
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
