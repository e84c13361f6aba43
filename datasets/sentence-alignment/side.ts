// One language of all the documents, as the aligner sees it.

import { lengthInLetters } from "../../text/length.ts";
import { splitWords } from "../../text/words.ts";
import { Sentences } from "../word-alignment/sentences.ts";
import { stemOf } from "./spelling.ts";

export interface Sentence {
  text: string;
  endsParagraph?: boolean;
}

/** Sentences `start` to `end` of each side, without `end`. */
export interface Span {
  sourceStart: number;
  sourceEnd: number;
  targetStart: number;
  targetEnd: number;
}

/** One side is empty for a sentence that has no translation. */
export interface Link extends Span {
  confidence: number;
}

export const isPair = (link: Span) => link.sourceEnd > link.sourceStart && link.targetEnd > link.targetStart;

/** Comparing two sentences takes the product of their words. */
const mostWords = 250;

const marks = [/[?؟？]$/, /[!！]$/, /[:：]$/, /[;؛；]$/, /[,،，、]$/, /[\p{Sentence_Terminal}…།༎]$/u];

/** An ending is its mark's place in `marks`, or `unmarked`, plus these flags. */
export const Ending = {
  weakMarks: [2, 3, 4],
  unmarked: marks.length,
  mark: 7,
  beforeLowerCase: 8,
  ofParagraph: 16,
  kinds: 32,
};

function endingOf({ text, endsParagraph }: Sentence, next?: Sentence): number {
  const end = text.slice(-8).replace(/[\s\p{Pe}\p{Pf}\p{Pi}"']+$/u, "");
  const mark = marks.findIndex((pattern) => pattern.test(end));
  return (
    (mark < 0 ? Ending.unmarked : mark) +
    (next && /^\p{Ll}/u.test(next.text) ? Ending.beforeLowerCase : 0) +
    (endsParagraph ? Ending.ofParagraph : 0)
  );
}

/** Remembers each word's stems, since folding costs far more than looking up. */
export function stemmer(): (text: string) => string[] {
  const known = new Map<string, string[]>();
  return (text) => {
    const stems: string[] = [];
    for (const word of splitWords(text)) {
      let parts = known.get(word);
      if (!parts) {
        parts = word.length > 1 ? word.split(/['’-]/).map(stemOf) : [stemOf(word)];
        known.set(word, parts);
      }
      for (const part of parts) if (part !== "" && stems.length < mostWords) stems.push(part);
    }
    // Nearly all sentences end in a stop, so that would speak for any link.
    if (stems.at(-1) === ".") stems.pop();
    return stems;
  };
}

export class Side {
  readonly stems = new Sentences();
  /** By sentence: how many letters, and how many words, come before it. */
  readonly lettersBefore: Float64Array;
  readonly wordsBefore: Int32Array;
  readonly endings: Uint8Array;

  constructor(sentences: readonly Sentence[]) {
    this.lettersBefore = new Float64Array(sentences.length + 1);
    this.wordsBefore = new Int32Array(sentences.length + 1);
    this.endings = new Uint8Array(sentences.length);
    const stemsOf = stemmer();
    for (const [index, sentence] of sentences.entries()) {
      const stems = stemsOf(sentence.text);
      this.stems.add(stems);
      this.wordsBefore[index + 1] = this.wordsBefore[index]! + stems.length;
      this.lettersBefore[index + 1] = this.lettersBefore[index]! + lengthInLetters(sentence.text.normalize("NFC")) + 1;
      this.endings[index] = endingOf(sentence, sentences[index + 1]);
    }
  }

  get length(): number {
    return this.endings.length;
  }

  get totalWords(): number {
    return this.wordsBefore[this.length]!;
  }

  letters(start: number, end: number): number {
    return this.lettersBefore[end]! - this.lettersBefore[start]!;
  }

  stemsOf(start: number, end: number): string[] {
    const stems: string[] = [];
    for (let index = start; index < end; index++) {
      for (const stem of this.stems.at(index)) stems.push(this.stems.words[stem]!);
    }
    return stems;
  }
}

export interface Sides {
  source: Side;
  target: Side;
}
