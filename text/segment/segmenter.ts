/** Cuts a text into words. Joined with nothing between them, they are the text again. */
export type Segment = (text: string) => string[];

/** Each word takes the white space before it. */
export const segmentAtSpaces: Segment = (text) => text.match(/\s*\S+|\s+/g) ?? [];

export function loadSegmenter(_folder: string): Segment {
  return segmentAtSpaces;
}
