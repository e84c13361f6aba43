// The sentences of a document, each with its place in the file.
import { paragraphsOf } from "./paragraphs.ts";
import { type SplitRule, sentenceRanges } from "./split.ts";

export interface PlacedSentence {
  text: string;
  /** The line that it starts in, from 0. */
  line: number;
  endsParagraph: boolean;
}

export function splitDocument(document: string, rule: SplitRule): PlacedSentence[] {
  return paragraphsOf(document).flatMap(({ text, line, lineStarts }) => {
    let linesBefore = 0;
    return sentenceRanges(text, rule).map(([start, end]) => {
      while ((lineStarts[linesBefore + 1] ?? Infinity) <= start) linesBefore++;
      return { text: text.slice(start, end), line: line + linesBefore, endsParagraph: end === text.length };
    });
  });
}

/** For text with one sentence on each line. A blank line ends a paragraph. */
export function sentencesByLine(document: string): PlacedSentence[] {
  const lines = document.split("\n").map((line) => line.trim());
  return lines.flatMap((text, line) => (text ? { text, line, endsParagraph: !lines[line + 1] } : []));
}
