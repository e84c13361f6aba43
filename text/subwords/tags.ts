import { anyOf } from "../patterns.ts";

/** Splits a text at its tags, the longest first. The tags are the parts at odd places. */
export function tagSplitter(tags: readonly string[]): (text: string) => string[] {
  if (tags.length === 0) return (text) => [text];
  const pattern = new RegExp(`(${anyOf(tags)})`);
  return (text) => text.split(pattern);
}
