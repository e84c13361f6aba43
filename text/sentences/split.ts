// Cuts text into sentences. Every rule looks only at a few characters around each stop, so the time is linear.

export interface SplitRule {
  /** Matches the gap after a stop, which may be empty. */
  gaps: RegExp;
  /** Whether the sentence that began at `start` goes on past the gap from `end` to `next`. */
  goesOn?(text: string, start: number, end: number, next: number): boolean;
}

export const AFTER_A_STOP = /(?<=[\p{Sentence_Terminal}།][\p{Pe}\p{Pf}"']{0,3})\s+|(?<=[。！？])(?![\p{P}\s])/gu;

/** An initial, a title such as "Dr.", or an ordinal. */
const SHORT_WORD = /(?:^|[\s.(])(?:\p{L}|\p{Lu}\p{Ll}{1,2}|\d{1,2})\.$/u;

/** For a text too short to learn abbreviations from: any short word may be one. */
const cautiousRule: SplitRule = {
  gaps: AFTER_A_STOP,
  // Tibetan writes a second mark after the space.
  goesOn: (text, _, end, next) => text[next] === "།" || SHORT_WORD.test(text.slice(Math.max(0, end - 5), end)),
};

/** That of Matsumoto, Hayamizu and Tamura. */
export const plainRule: SplitRule = { gaps: /(?<=[.!])\s+/g };

export function sentenceRanges(text: string, { gaps, goesOn }: SplitRule): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  let start = 0;
  for (const { index, 0: gap } of text.matchAll(gaps)) {
    const next = index + gap.length;
    if (goesOn?.(text, start, index, next)) continue;
    if (index > start) ranges.push([start, index]);
    start = next;
  }
  if (start < text.length) ranges.push([start, text.length]);
  return ranges;
}

export function sentencesOf(text: string, rule = cautiousRule): string[] {
  return sentenceRanges(text, rule).map(([start, end]) => text.slice(start, end));
}
